package muster.http.nomad.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import muster.http.acl.Rules;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.json.Json;
import muster.http.region.Federation;
import muster.protocol.agent.Diagnostics;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.ControlPlane;
import muster.protocol.control.ServerInfo;
import muster.protocol.control.UnavailableException;
import org.jspecify.annotations.Nullable;

/** What a server says of itself and its peers. It answers from memory, with or without a leader. */
public final class AgentRoutes {
    private AgentRoutes() {}

    public static List<Route> of(
            ControlPlane control, Federation federation, boolean aclEnabled, Diagnostics diagnostics) {
        return List.of(
                Route.get(
                                "/v1/status/leader",
                                request -> leader(request, control.status()).now())
                        .needs(Rule.OPEN),
                status(control, "/v1/status/peers", AgentRoutes::peers).needs(Rule.OPEN),
                status(control, "/v1/agent/servers", AgentRoutes::peers).needs(Rules.AGENT_READ),
                status(control, "/v1/regions", status -> Json.array(federation.regions(), TextNode::valueOf))
                        .needs(Rule.OPEN),
                status(control, "/v1/agent/members", status -> members(status, federation.members()))
                        .needs(Rules.NODE_READ),
                status(
                                control,
                                "/v1/agent/self",
                                status -> self(
                                        status,
                                        control.view().index(),
                                        federation.regions().size(),
                                        aclEnabled,
                                        diagnostics.facts()))
                        .needs(Rules.AGENT_READ),
                Route.get(
                                "/v1/agent/health",
                                request -> health(
                                                request,
                                                control.status(),
                                                diagnostics.facts().node())
                                        .now())
                        .taking("type")
                        .needs(Rule.OPEN));
    }

    private static Route status(ControlPlane control, String pattern, Function<ClusterStatus, JsonNode> render) {
        return Route.get(
                pattern, request -> Reply.json(render.apply(control.status())).now());
    }

    private static JsonNode peers(ClusterStatus status) {
        return Json.array(status.living(), server -> TextNode.valueOf(server.rpcAddress()));
    }

    private static Reply leader(Request request, ClusterStatus status) {
        if (status.leader() == null && !request.parameters().flag("stale")) {
            throw new UnavailableException(requireNonNull(problemOf(status)));
        }
        return Reply.json(TextNode.valueOf(leaderAddress(status)));
    }

    private static String leaderAddress(ClusterStatus status) {
        ServerInfo leader = status.leader();
        return leader == null ? "" : leader.rpcAddress();
    }

    private static @Nullable String problemOf(ClusterStatus status) {
        String journal = status.journalProblem();
        return status.leader() != null ? journal : "No cluster leader" + (journal == null ? "" : ": " + journal);
    }

    private static Reply health(Request request, ClusterStatus status, Diagnostics.@Nullable OwnNode node) {
        List<String> asked = request.parameters().all("type").stream()
                .filter(type -> !type.isEmpty())
                .toList();
        List<String> played = node == null ? List.of("server") : List.of("client", "server");
        ObjectNode json = Json.object();
        boolean ok = true;
        for (String role : asked.isEmpty() ? played : asked) {
            String problem = switch (role) {
                case "server" -> requireNonNullElse(problemOf(status), "");
                case "client" -> node == null ? "client not enabled" : node.problem();
                default -> throw request.parameters().invalid("type", "server or client");
            };
            json.putObject(role).put("ok", problem.isEmpty()).put("message", problem.isEmpty() ? "ok" : problem);
            ok &= problem.isEmpty();
        }
        return Reply.json(json).withStatus(ok ? 200 : 500);
    }

    private static ObjectNode members(ClusterStatus status, List<ClusterStatus.Member> abroad) {
        List<ClusterStatus.Member> all =
                Stream.concat(status.members().stream(), abroad.stream()).toList();
        return Json.object()
                .put("ServerName", status.self().name())
                .put("ServerRegion", status.self().region())
                .put("ServerDC", status.self().datacenter())
                .set("Members", Json.array(all, member -> member(member.server(), member.alive())));
    }

    /** The CLI takes the member whose address and {@code port} tag equal the leader's for the leader. */
    private static ObjectNode member(ServerInfo server, boolean alive) {
        int colon = server.rpcAddress().lastIndexOf(':');
        String rpcHost = server.rpcAddress().substring(0, colon).replaceAll("[\\[\\]]", "");
        ObjectNode json = Json.object()
                .put("Name", server.fullName())
                .put("Addr", server.host())
                .put("Port", server.serfPort())
                .put("Status", alive ? "alive" : "failed");
        json.putObject("Tags")
                .put("role", "nomad")
                .put("id", server.id())
                .put("region", server.region())
                .put("dc", server.datacenter())
                .put("build", server.version())
                .put("rpc_addr", rpcHost)
                .put("port", server.rpcAddress().substring(colon + 1))
                .put("http_addr", server.httpAddress());
        return json;
    }

    private static ObjectNode self(
            ClusterStatus status, long index, int regions, boolean aclEnabled, Diagnostics.Facts facts) {
        ServerInfo self = status.self();
        ObjectNode json = Json.object().set("member", member(self, true));
        ObjectNode config = json.putObject("config")
                .put("NodeName", self.name())
                .put("Region", self.region())
                .put("Datacenter", self.datacenter())
                .put("DataDir", facts.dataDir())
                .put("LogLevel", facts.logLevel());
        config.putObject("AdvertiseAddrs")
                .put("HTTP", self.httpAddress())
                .put("RPC", self.rpcAddress())
                .put("Serf", self.host() + ":" + self.serfPort());
        config.putObject("Server").put("Enabled", true);
        config.putObject("Client").put("Enabled", facts.node() != null);
        config.putObject("ACL").put("Enabled", aclEnabled);
        config.putObject("UI").put("Enabled", true).put("ShowCLIHints", false);
        config.putObject("Version").put("Version", self.version());
        ObjectNode stats = json.putObject("stats");
        stats.putObject("nomad")
                .put("server", "true")
                .put("leader", Boolean.toString(status.leads()))
                .put("leader_addr", leaderAddress(status))
                .put("known_regions", Integer.toString(regions));
        if (facts.node() != null) {
            stats.putObject("client").put("node_id", facts.node().id());
        }
        stats.putObject("journal")
                .put("applied_index", Long.toString(index))
                .put("problem", requireNonNullElse(status.journalProblem(), ""));
        return json;
    }
}
