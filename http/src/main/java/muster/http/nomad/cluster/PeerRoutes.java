package muster.http.nomad.cluster;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import muster.http.acl.Rules;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.json.Json;
import muster.http.nomad.Writes;
import muster.http.region.Federation;
import muster.protocol.control.ClusterHealth;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.ControlPlane;
import muster.protocol.control.ServerHealth;
import muster.protocol.control.ServerInfo;
import muster.protocol.control.UnavailableException;
import muster.protocol.text.Durations;

/** Nomad's autopilot and Raft routes. There is no Raft: every server that the leader hears is a peer, and can lead. */
public record PeerRoutes(ControlPlane control, Federation federation) {
    private static final String AUTOPILOT = "/v1/operator/autopilot/";
    private static final String RAFT = "/v1/operator/raft/";

    /** Several hellos. A server that was heard since is running. */
    private static final Duration JUST_HEARD = Duration.ofSeconds(1);

    public List<Route> routes() {
        return List.of(
                Route.get(AUTOPILOT + "health", request -> health().now()).needs(Rules.OPERATOR_READ),
                Route.get(
                                AUTOPILOT + "configuration",
                                request -> Reply.json(configuration()).now())
                        .needs(Rules.OPERATOR_READ),
                Route.put(AUTOPILOT + "configuration", request -> {
                            throw new ApiException(
                                    501,
                                    "autopilot has no settings: servers need no quorum, and dead ones are always forgotten");
                        })
                        .taking("cas")
                        .needs(Rules.OPERATOR_WRITE),
                Route.get(
                                RAFT + "configuration",
                                request -> Reply.json(peers(request)).now())
                        .needs(Rules.MANAGEMENT),
                Route.delete(RAFT + "peer", this::removePeer)
                        .taking("id", "address")
                        .needs(Rules.MANAGEMENT),
                Route.put(RAFT + "transfer-leadership", request -> {
                            throw new ApiException(
                                    501,
                                    "the oldest server leads: stop it with SIGTERM, and it hands over to the next");
                        })
                        .taking("id", "address")
                        .needs(Rules.MANAGEMENT),
                Route.put("/v1/agent/force-leave", this::forceLeave)
                        .taking("node", "prune")
                        .needs(Rules.AGENT_WRITE));
    }

    /** As in Nomad, an unhealthy cluster is a 429 with the same body. */
    private Reply health() {
        ClusterStatus status = control.status();
        ClusterHealth health = new ClusterHealth(status, control.operations().servers());
        ServerInfo leader = status.leader();
        ObjectNode json = Json.object()
                .put("Healthy", health.isHealthy())
                .put("FailureTolerance", health.failureTolerance())
                .put("Leader", leader == null ? "" : leader.id());
        json.set(
                "Voters",
                Json.array(
                        health.servers().stream().filter(ServerHealth::alive).toList(),
                        each -> TextNode.valueOf(each.server().id())));
        json.set(
                "Servers",
                Json.array(health.servers(), each -> server(each, each.server().equals(leader))));
        json.putObject("Journal")
                .put("Healthy", status.journalProblem() == null)
                .put("Problem", requireNonNullElse(status.journalProblem(), ""))
                .put("Index", control.view().index());
        return Reply.json(json).withStatus(health.isHealthy() ? 200 : 429);
    }

    private ObjectNode server(ServerHealth health, boolean leads) {
        return peer(health.server(), leads)
                .put("Name", health.server().fullName())
                .put("SerfStatus", health.alive() ? "alive" : "failed")
                .put("Version", health.server().version())
                .put("Voter", health.alive())
                .put("Healthy", health.isHealthy())
                .put("Problem", health.problem())
                .put("LastContact", Durations.format(leads ? Duration.ZERO : health.silence()))
                .put("LastTerm", control.view().ledger().epoch())
                .put("LastIndex", health.index())
                .put("StableSince", Json.time(health.since().truncatedTo(ChronoUnit.SECONDS)));
    }

    private static ObjectNode peer(ServerInfo server, boolean leads) {
        return Json.object()
                .put("ID", server.id())
                .put("Address", server.rpcAddress())
                .put("Leader", leads);
    }

    private static ObjectNode configuration() {
        return Json.object()
                .put("CleanupDeadServers", true)
                .put("LastContactThreshold", Durations.format(ServerHealth.LONGEST_SILENCE))
                .put("ServerStabilizationTime", "0s")
                .put("MinQuorum", 0);
    }

    private ObjectNode peers(Request request) {
        ClusterStatus status = control.status();
        if (status.leader() == null && !request.parameters().flag("stale")) {
            throw new UnavailableException("No cluster leader");
        }
        return Json.object()
                .put("Index", control.view().index())
                .set(
                        "Servers",
                        Json.array(
                                status.living(),
                                server -> peer(server, server.equals(status.leader()))
                                        .put("Node", server.fullName())
                                        .put("Voter", true)
                                        .put("RaftProtocol", "none")));
    }

    private CompletionStage<Reply> removePeer(Request request) {
        String id = request.parameters().text("id");
        String address = request.parameters().text("address");
        if (id.isEmpty() == address.isEmpty()) {
            throw ApiException.badRequest("give either id or address");
        }
        requireLeader();
        ServerHealth peer = control.operations().servers().stream()
                .filter(each -> each.server().id().equals(id)
                        || each.server().rpcAddress().equals(address))
                .findFirst()
                .orElseThrow(() -> ApiException.notFound("peer \"%s\" not found".formatted(id + address)));
        if (peer.silence().compareTo(JUST_HEARD) < 0) {
            throw new ApiException(
                    409,
                    "%s is running, and would be back at once: stop it instead"
                            .formatted(peer.server().fullName()));
        }
        control.operations().forgetServer(peer.server().name());
        return Reply.empty().now();
    }

    /** A name that is not known succeeds, since the server may have been forgotten already. */
    private CompletionStage<Reply> forceLeave(Request request) {
        String name = request.parameters().text("node");
        if (name.isEmpty()) {
            throw ApiException.badRequest("the parameter \"node\" is required");
        }
        requireLeader();
        ServerInfo server = Stream.concat(control.status().members().stream(), federation.members().stream())
                .map(ClusterStatus.Member::server)
                .filter(each -> Addressee.isCalled(each, name))
                .findFirst()
                .orElse(null);
        if (server != null && !server.region().equals(federation.ownRegion())) {
            return request.resuming(federation.forget(server, request.caller().origin()))
                    .thenApply(Writes::accepted)
                    .thenApply(forgotten -> Reply.empty());
        }
        if (server != null) {
            control.operations().forgetServer(server.name());
        }
        return Reply.empty().now();
    }

    private void requireLeader() {
        if (control.status().leader() == null) {
            throw new UnavailableException("No cluster leader");
        }
    }
}
