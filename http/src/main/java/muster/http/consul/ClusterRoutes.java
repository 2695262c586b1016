package muster.http.consul;

import static java.util.Objects.requireNonNull;
import static muster.protocol.acl.Capability.READ;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.function.Function;
import muster.http.acl.Rules;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.filter.Filter;
import muster.http.json.Json;
import muster.http.query.Answer;
import muster.http.query.Query;
import muster.protocol.acl.Realm;
import muster.protocol.agent.AgentApi;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.catalog.Membership;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.ControlPlane;
import muster.protocol.control.ServerInfo;
import muster.protocol.entity.Ids;
import muster.protocol.row.Scope;
import muster.protocol.schema.Bytes;
import muster.protocol.view.ClusterState;
import org.apache.pekko.util.ByteString;

/** What Consul's API says of the cluster itself: its leader, its servers and its members. */
final class ClusterRoutes {
    private static final int ALIVE = 1;
    private static final int FAILED = 4;

    private ClusterRoutes() {}

    static List<Route> of(ControlPlane control, Conventions conventions) {
        Function<Function<ClusterStatus, JsonNode>, Route.Handler> status =
                render -> request -> Reply.json(render.apply(control.status())).now();
        return List.of(
                Conventions.live("/v1/status/leader", status.apply(ClusterRoutes::leader))
                        .needs(Rule.OPEN),
                Conventions.live("/v1/status/peers", status.apply(ClusterRoutes::peers))
                        .needs(Rule.OPEN),
                Conventions.live(
                                "/v1/catalog/datacenters",
                                request -> conventions
                                        .stamped(Reply.json(Json.array().add(conventions.datacenter())), 1)
                                        .now())
                        .needs(Rule.OPEN),
                Conventions.live("/v1/operator/raft/configuration", status.apply(ClusterRoutes::servers))
                        .needs(Rules.OPERATOR_READ),
                Conventions.live("/v1/coordinate/datacenters", status.apply(ClusterRoutes::coordinates))
                        .needs(Rule.OPEN),
                conventions
                        .read("/v1/coordinate/nodes", request -> new NoCoordinates())
                        .needs(Rules.FILTERED),
                conventions
                        .read("/v1/coordinate/node/{node*}", request -> new NoCoordinates())
                        .needs(Rules.FILTERED),
                Conventions.live(
                                AgentApi.MEMBERS_PATH,
                                request -> members(request, control).now())
                        .pooled()
                        .needs(Rules.onSome(Realm.NODE, READ)));
    }

    /** An agent's description of itself, with what only its server knows. {@code consul info} prints it. */
    static AgentApi.Answer withStanding(AgentApi.Answer self, ClusterStatus status) {
        if (self.status() != 200) {
            return self;
        }
        JsonNode json = Json.parse(ByteString.fromArrayUnsafe(self.body().toArray()));
        json.withObject("/Stats/consul")
                .put("leader", Boolean.toString(status.leads()))
                .put("known_datacenters", "1")
                .put("known_servers", Integer.toString(status.members().size()))
                .set("leader_addr", leader(status));
        return new AgentApi.Answer(
                200, self.contentType(), Bytes.copyOf(Json.encode(json).bytes().toArrayUnsafe()));
    }

    private static JsonNode leader(ClusterStatus status) {
        ServerInfo leader = status.leader();
        return TextNode.valueOf(leader == null ? "" : leader.rpcAddress());
    }

    private static JsonNode peers(ClusterStatus status) {
        return Json.array(
                status.members(), member -> TextNode.valueOf(member.server().rpcAddress()));
    }

    private static JsonNode servers(ClusterStatus status) {
        return Json.object()
                .put("Index", 1)
                .set(
                        "Servers",
                        Json.array(
                                status.members(),
                                member -> Json.object()
                                        .put(
                                                "ID",
                                                Ids.derivedFrom(member.server().name() + "."
                                                        + member.server().region()))
                                        .put("Node", member.server().name())
                                        .put("Address", member.server().rpcAddress())
                                        .put("Leader", member.server().equals(status.leader()))
                                        .put("ProtocolVersion", "3")
                                        .put("Voter", true)));
    }

    private static JsonNode coordinates(ClusterStatus status) {
        return Json.array()
                .add(Json.object()
                        .put("Datacenter", status.self().datacenter())
                        .put("AreaID", "wan")
                        .set("Coordinates", Json.array()));
    }

    /** Round trips are not measured, and Consul answers so when its coordinates are turned off. */
    private record NoCoordinates() implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of();
        }

        @Override
        public Answer answer(ClusterState state) {
            return Answer.of(Json.array());
        }
    }

    /** From this server's view, so that it answers without a leader. {@code wan} asks for the servers alone. */
    private static Reply members(Request request, ControlPlane control) {
        ClusterState state = control.view();
        ServerInfo self = control.status().self();
        boolean wan = request.parameters().flag("wan");
        Filter filter = Filter.parse(request.parameters().text("filter"));
        return Reply.json(Json.encode(state.catalog().entities().values().stream()
                .filter(node -> wan
                        ? node.membership().server() != null
                        : node.membership().agent())
                .filter(node ->
                        request.sight().allows(Realm.NODE, node.identity().name(), READ))
                .map(node -> member(
                        node,
                        requireNonNull(state.catalog().node(node.identity().name()))
                                .isAlive(),
                        self,
                        wan))
                .filter(member -> filter.accepts(() -> member))));
    }

    private static ObjectNode member(CatalogNode node, boolean alive, ServerInfo self, boolean wan) {
        Membership.Server server = node.membership().server();
        ObjectNode json = Json.object()
                .put("Name", node.identity().name() + (wan ? "." + self.datacenter() : ""))
                .put("Addr", node.identity().address())
                .put("Port", server == null ? 0 : server.serfPort())
                .put("Status", alive ? ALIVE : FAILED);
        ObjectNode tags = json.putObject("Tags")
                .put("role", server == null ? "node" : "consul")
                .put("id", node.identity().id())
                .put("dc", self.datacenter())
                .put("segment", "")
                .put("build", server == null ? self.version() : server.version())
                .put("vsn", "2");
        if (server != null) {
            tags.put("port", Integer.toString(server.rpcPort()));
        }
        return json;
    }
}
