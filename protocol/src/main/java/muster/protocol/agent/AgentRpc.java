package muster.protocol.agent;

import muster.protocol.rpc.Rpc;

/** What every agent, server or client, calls on a server's rpc port for service discovery and watches. */
public final class AgentRpc {
    private static final String PREFIX = Rpc.PREFIX + "agent/";

    public static final Rpc<Inventory, Synced> SYNC = new Rpc<>(PREFIX + "sync", Inventory.class, Synced.class);
    public static final Rpc<DeclareWatches, DeclareWatches.Answer> DECLARE =
            new Rpc<>(PREFIX + "declare", DeclareWatches.class, DeclareWatches.Answer.class);
    public static final Rpc<AwaitResults, AwaitResults.Answer> RESULTS =
            new Rpc<>(PREFIX + "results", AwaitResults.class, AwaitResults.Answer.class);
    public static final Rpc<AwaitTemplateData, AwaitTemplateData.Answer> TEMPLATE_DATA =
            new Rpc<>(PREFIX + "template-data", AwaitTemplateData.class, AwaitTemplateData.Answer.class);
    public static final Rpc<Resolve, Resolve.Answer> RESOLVE =
            new Rpc<>(PREFIX + "resolve", Resolve.class, Resolve.Answer.class);
    public static final Rpc<Sift, Sift.Answer> SIFT = new Rpc<>(PREFIX + "sift", Sift.class, Sift.Answer.class);

    /** Says why the catalog will not take the inventory, or nothing if it has it. */
    public record Synced(String refusal) {}

    private AgentRpc() {}
}
