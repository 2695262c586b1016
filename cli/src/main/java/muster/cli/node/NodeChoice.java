package muster.cli.node;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.Optional;
import muster.cli.api.Api;
import muster.cli.api.Lookup;
import muster.cli.api.Route;
import muster.cli.model.NodeInfo;
import muster.cli.terminal.CommandFailure;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Names one node: by its id or name, or as that of the agent that is asked. */
final class NodeChoice {
    @Parameters(arity = "0..1", paramLabel = "NODE", description = "A node's id, the start of it, or its name.")
    @Nullable
    String typed;

    @Option(names = "-self", description = "The node of the agent that is asked.")
    boolean self;

    boolean isMade() {
        return self || typed != null;
    }

    Lookup.Found find(Api api) {
        if (self == (typed != null)) {
            throw new CommandFailure("give either a node or -self");
        }
        return Lookup.node(api, typed == null ? ownNode(api) : typed);
    }

    /** An agent that is also a server describes only the server, whose name its node shares. */
    private static String ownNode(Api api) {
        JsonNode agent = api.with("at", "").get(Route.of("agent", "self")).json();
        return Optional.of(agent.at("/stats/client/node_id").asText(""))
                .filter(id -> !id.isEmpty())
                .or(() -> api.get(Route.of("nodes")).asList(NodeInfo.class).stream()
                        .filter(node ->
                                node.name().equals(agent.at("/config/NodeName").asText()))
                        .max(Comparator.comparing(node -> node.status().equals("ready")))
                        .map(NodeInfo::id))
                .orElseThrow(() -> new CommandFailure("this agent is not a client, so name a node"));
    }
}
