package muster.client.api;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Supplier;
import muster.client.ClientSettings;
import muster.client.servers.Contact;
import muster.client.servers.ServerAddress;
import muster.client.servers.ServerList;
import muster.client.task.TaskEvents;
import muster.protocol.agent.Diagnostics;
import muster.protocol.node.NodeInfo;
import muster.protocol.rpc.WireJson;
import muster.protocol.spec.field.Field;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** What a client agent says of itself, under {@code /v1/agent/}. */
public record AgentRoutes(
        Supplier<NodeInfo> node,
        ClientSettings settings,
        ServerList servers,
        Supplier<Contact> contact,
        Diagnostics diagnostics) {

    private record Verdict(boolean ok, String message) {}

    private record AgentHealth(
            @Nullable Verdict client, @Nullable Verdict server) {}

    private record Switch(boolean enabled) {}

    private record ClientConfig(
            boolean enabled, String nodeClass, String nodePool, List<String> servers, SortedMap<String, String> meta) {}

    private record Version(String version) {}

    private record Config(
            String region,
            String datacenter,
            String nodeName,
            String dataDir,
            String logLevel,
            ClientConfig client,
            Switch server,
            @Field(json = "ACL") Switch acl,
            Version version) {}

    private record Member(String name, String status) {}

    private record Self(
            @Field(json = "config") Config config,
            @Field(json = "member") Member member,
            @Field(json = "stats") SortedMap<String, SortedMap<String, String>> stats) {}

    void health(Exchange exchange) throws IOException {
        exchange.allow("GET");
        String problem = contact.get().problem();
        AgentHealth health = exchange.choice("type", "client", "server").equals("client")
                ? new AgentHealth(new Verdict(problem.isEmpty(), problem.isEmpty() ? "ok" : problem), null)
                : new AgentHealth(null, new Verdict(false, "server not enabled"));
        exchange.begin(problem.isEmpty() && health.server() == null ? 200 : 500, Exchange.JSON)
                .write(WireJson.PLAIN.write(health));
    }

    void self(Exchange exchange) throws IOException {
        exchange.allow("GET");
        NodeInfo info = node.get();
        Contact heard = contact.get();
        Duration silence = heard.silence();
        SortedMap<String, String> stats = TreePMap.from(Map.of(
                "node_id", info.id(),
                "known_servers", String.join(",", known()),
                "heartbeat_ttl", TaskEvents.text(heard.ttl()),
                "last_heartbeat", silence == null ? "never" : TaskEvents.text(silence)));
        ClientConfig client = new ClientConfig(true, info.nodeClass(), info.nodePool(), known(), info.meta());
        exchange.json(new Self(
                new Config(
                        settings.region(),
                        info.datacenter(),
                        info.name(),
                        diagnostics.facts().dataDir(),
                        diagnostics.facts().logLevel(),
                        client,
                        new Switch(false),
                        new Switch(settings.aclEnabled()),
                        new Version(settings.version())),
                new Member(info.name(), "none"),
                TreePMap.singleton("client", stats)));
    }

    void servers(Exchange exchange) throws IOException {
        exchange.allow("GET", "PUT", "POST");
        if (!exchange.call().method().equals("GET")) {
            replaceServers(exchange.parameters("address"));
        }
        exchange.json(String.class, known());
    }

    /** Until the next reload or restart. */
    private void replaceServers(List<String> addresses) {
        if (addresses.isEmpty()) {
            throw Refusal.badRequest("parameter address is required");
        }
        try {
            servers.configure(addresses);
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest(String.valueOf(e.getMessage()));
        }
    }

    private List<String> known() {
        return servers.all().stream().map(ServerAddress::toString).toList();
    }
}
