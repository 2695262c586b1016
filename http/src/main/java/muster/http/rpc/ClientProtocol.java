package muster.http.rpc;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import muster.http.edge.ApiException;
import muster.http.edge.Body;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.nomad.Writes;
import muster.http.query.Queries;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.Consistency;
import muster.protocol.control.ControlPlane;
import muster.protocol.entity.Command;
import muster.protocol.entity.Outcome;
import muster.protocol.journal.Origin;
import muster.protocol.node.Node;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeStatus;
import muster.protocol.rpc.AwaitAllocations;
import muster.protocol.rpc.AwaitCalls;
import muster.protocol.rpc.Heartbeat;
import muster.protocol.rpc.NodeCredentials;
import muster.protocol.rpc.Register;
import muster.protocol.rpc.Rpc;
import muster.protocol.rpc.SendReports;
import muster.protocol.rpc.WireJson;
import muster.protocol.view.ClusterState;

/** The server's end of what clients call. Every call is checked against the secret that its node registered with. */
public final class ClientProtocol {
    /** These routes take no token: each checks the secret of the node that calls. */
    private static final Rule BY_NODE_SECRET = Rule.OPEN;

    private static final Origin CLIENT = Origin.of("client");
    private static final Pattern NODE_ID = Pattern.compile("[\\w-]{1,64}");
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);
    /** For a node that is told to register, which it does at once. */
    private static final Duration UNREGISTERED_TTL = Duration.ofSeconds(5);

    private final ControlPlane control;
    private final Queries queries;
    private final Switchboard switchboard;
    private final boolean aclEnabled;

    public ClientProtocol(ControlPlane control, Queries queries, Switchboard switchboard, boolean aclEnabled) {
        this.aclEnabled = aclEnabled;
        this.control = control;
        this.queries = queries;
        this.switchboard = switchboard;
    }

    public List<Route> routes() {
        return List.of(
                route(Rpc.REGISTER, this::register),
                // Inline, so that no queue stands between a heartbeat and its answer.
                route(Rpc.HEARTBEAT, (request, heartbeat) -> CompletableFuture.completedFuture(heartbeat(request)))
                        .inline(),
                route(Rpc.ALLOCATIONS, this::awaitAllocations),
                route(Rpc.REPORTS, this::report),
                route(Rpc.CALLS, this::awaitCalls),
                Route.get(
                                Rpc.TUNNEL_PATH,
                                request -> switchboard
                                        .takeTunnel(
                                                authenticated(request, control.view())
                                                        .id(),
                                                request)
                                        .now())
                        .needs(BY_NODE_SECRET),
                Route.put(
                                Rpc.REPLY_PATH,
                                request -> switchboard.takeReply(
                                        authenticated(request, control.view()).id(), request))
                        .uploading()
                        .needs(BY_NODE_SECRET));
    }

    static <Q extends Record, A extends Record> Route route(
            Rpc<Q, A> rpc, BiFunction<Request, Q, CompletionStage<A>> handler) {
        return Route.put(
                        rpc.path(),
                        request -> handler.apply(request, read(request, rpc.request()))
                                .thenApply(answer -> Reply.json(Body.owning(WireJson.PLAIN.write(answer)))))
                .needs(BY_NODE_SECRET);
    }

    private static <Q extends Record> Q read(Request request, Class<Q> type) {
        try {
            return WireJson.PLAIN.read(request.body().toArrayUnsafe(), type);
        } catch (IllegalArgumentException e) {
            throw ApiException.badRequest(String.valueOf(e.getMessage()));
        }
    }

    static NodeCredentials credentials(Request request) {
        NodeCredentials caller =
                new NodeCredentials(request.header(Rpc.NODE_HEADER), request.header(Rpc.SECRET_HEADER));
        if (!NODE_ID.matcher(caller.nodeId()).matches() || caller.secret().isEmpty()) {
            throw new ApiException(403, "a call needs a node's identifier and secret");
        }
        return caller;
    }

    static Node authenticated(Request request, ClusterState state) {
        NodeCredentials caller = credentials(request);
        Node node = ApiException.found(state.node(caller.nodeId()), "node " + caller.nodeId());
        if (!node.secretHash().equals(Node.hashOf(caller.secret()))) {
            throw new ApiException(403, "node %s is registered with another secret".formatted(node.id()));
        }
        return node;
    }

    /** Asks the leader only if this server may be behind the client, so that calls go on while there is none. */
    private CompletableFuture<Node> caller(Request request, long knownIndex) {
        ClusterState local = control.view();
        CompletableFuture<ClusterState> view =
                local.index() >= knownIndex && local.node(credentials(request).nodeId()) != null
                        ? CompletableFuture.completedFuture(local)
                        : request.resuming(control.read(Consistency.DEFAULT));
        return view.thenApply(state -> authenticated(request, state));
    }

    private CompletionStage<Register.Answer> register(Request request, Register register) {
        NodeCredentials caller = credentials(request);
        if (!caller.nodeId().equals(register.info().id())) {
            throw new ApiException(403, "a client may register only the node that it calls as");
        }
        return submit(request, new NodeCommand.Register(register.info(), Node.hashOf(caller.secret())))
                .thenApply(outcome -> {
                    control.heartbeat(caller.nodeId());
                    return new Register.Answer(outcome.reached());
                });
    }

    private Heartbeat.Answer heartbeat(Request request) {
        ClusterState state = control.view();
        ClusterStatus status = control.status();
        // Also those that seem lost: it may be this server that is cut off, and does not know it yet.
        List<String> servers = status.members().stream()
                .map(member -> member.server().rpcAddress())
                .distinct()
                .toList();
        if (state.node(credentials(request).nodeId()) == null) {
            // A server that is still loading cannot tell who calls, and sends the client on to one that can.
            boolean loading = state.index() == 0 || status.leader() == null;
            return new Heartbeat.Answer(UNREGISTERED_TTL, servers, !loading, loading, aclEnabled);
        }
        Node node = authenticated(request, state);
        return new Heartbeat.Answer(
                control.heartbeat(node.id()),
                servers,
                node.status() != NodeStatus.READY,
                !status.relaysHeartbeats(),
                aclEnabled);
    }

    private CompletionStage<AwaitAllocations.Answer> awaitAllocations(Request request, AwaitAllocations poll) {
        request.parkUncounted();
        return caller(request, poll.afterIndex())
                .thenCompose(node -> request.resuming(
                        queries.await(request, NodeOrders.of(node), poll.afterIndex(), bounded(poll.maxWait()))))
                .thenApply(news -> {
                    ClusterState state = control.view();
                    return poll.answer(authenticated(request, state), state);
                });
    }

    private CompletionStage<SendReports.Answer> report(Request request, SendReports sent) {
        return caller(request, 0)
                .thenCompose(node -> submit(request, new AllocationCommand.Report(node.id(), sent.reports())))
                .thenApply(outcome -> new SendReports.Answer());
    }

    private CompletionStage<AwaitCalls.Answer> awaitCalls(Request request, AwaitCalls poll) {
        return caller(request, 0)
                .thenCompose(node -> switchboard.awaitCalls(node.id(), request, bounded(poll.maxWait())))
                .thenApply(AwaitCalls.Answer::new);
    }

    private CompletionStage<Outcome> submit(Request request, Command<?> command) {
        return request.resuming(control.submit(command, CLIENT)).thenApply(Writes::accepted);
    }

    static Duration bounded(Duration wait) {
        return wait.isNegative() ? Duration.ZERO : Collections.min(List.of(wait, LONGEST_WAIT));
    }
}
