package muster.http.rpc;

import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import muster.http.acl.Callers;
import muster.http.acl.Rules;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.protocol.acl.NodeRights;
import muster.protocol.allocation.Allocation;
import muster.protocol.control.Consistency;
import muster.protocol.control.ControlPlane;
import muster.protocol.node.Node;
import muster.protocol.node.NodeStatus;
import muster.protocol.rpc.ClientApi;
import muster.protocol.schema.Bytes;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** The routes under {@code /v1/client/}: a server finds the node that is meant, and that node answers. */
public final class RelayRoutes {
    private static final int MOST_BODY_BYTES = 64 << 10;

    private final ControlPlane control;
    private final Switchboard switchboard;

    private RelayRoutes(ControlPlane control, Switchboard switchboard) {
        this.control = control;
        this.switchboard = switchboard;
    }

    public static List<Route> of(ControlPlane control, Switchboard switchboard) {
        RelayRoutes relay = new RelayRoutes(control, switchboard);
        return List.of(
                Route.any(
                                "/v1/client/fs/{operation}/{allocation}",
                                request -> relay.toAllocation(request, request.rawPath()))
                        .needs(ask -> onAllocation(ask, ask.request().path("operation"))),
                Route.any(
                                "/v1/client/allocation/{allocation}/{operation}",
                                request -> relay.toAllocation(request, request.rawPath()))
                        .needs(ask -> onAllocation(ask, ask.request().path("operation"))),
                Route.get(
                                "/v1/allocation/{allocation}/checks",
                                request -> relay.toAllocation(
                                        request,
                                        "/v1/client" + request.rawPath().substring("/v1".length())))
                        .needs(ask -> onAllocation(ask, "checks")),
                Route.get("/v1/job/{job*}/action", relay::toAction)
                        .taking(Route.ANY_PARAMETER)
                        .needs(ask -> toExec(ask, ask.request().parameters().text("allocID"))),
                Route.any("/v1/client/{operation}", relay::toNode)
                        .needs(ask -> NodeRights.onNode(
                                ask.may(), ask.request().method(), ask.request().path("operation"))));
    }

    /** Has a node answer a request that lies outside these routes. */
    public static CompletionStage<Reply> toNode(
            ControlPlane control, Switchboard switchboard, Request request, String id) {
        return new RelayRoutes(control, switchboard).relay(request, request.rawPath(), "node", state -> state.node(id));
    }

    private static boolean onAllocation(Rule.Inquiry ask, String operation) {
        String id = ask.request().path("allocation");
        return operation.equals("exec")
                ? toExec(ask, id)
                : Rules.inNamespaceOf(
                        ask,
                        Rules.Owner.ALLOCATION,
                        id,
                        namespace -> NodeRights.onAllocation(ask.may(), namespace, operation));
    }

    /**
     * The node has each session approved before it runs anything. A browser can send its token only inside the websocket,
     * so that is all the check it gets.
     */
    private static boolean toExec(Rule.Inquiry ask, String id) {
        return (ask.request().parameters().flag("ws_handshake") && ask.state().allocation(id) != null)
                || Rules.inNamespaceOf(
                        ask,
                        Rules.Owner.ALLOCATION,
                        id,
                        namespace -> NodeRights.onAllocation(ask.may(), namespace, "exec"));
    }

    private CompletionStage<Reply> toAllocation(Request request, String path) {
        return toAllocation(request, path, request.path("allocation"));
    }

    private CompletionStage<Reply> toAction(Request request) {
        String id = request.parameters().text("allocID");
        if (id.isEmpty()) {
            throw ApiException.badRequest("the parameter \"allocID\" is required");
        }
        return toAllocation(request, request.rawPath(), id);
    }

    private CompletionStage<Reply> toAllocation(Request request, String path, String id) {
        return relay(request, path, "alloc", state -> {
            Allocation allocation = state.allocation(id);
            return allocation == null ? null : state.node(allocation.nodeId());
        });
    }

    /** With no node named, an agent that is also a client means its own. */
    private CompletionStage<Reply> toNode(Request request) {
        String id = request.parameters().has("node_id")
                ? request.parameters().text("node_id")
                : request.json().text("NodeID");
        if (!id.isEmpty()) {
            return relay(request, request.rawPath(), "node", state -> state.node(id));
        }
        String ownAddress = control.status().self().httpAddress();
        Node own = control.view().nodes().entities().values().stream()
                .filter(node -> node.status() == NodeStatus.READY
                        && node.info().httpAddress().equals(ownAddress))
                .findFirst()
                .orElseThrow(() -> ApiException.badRequest("this agent runs no client: name a node with node_id"));
        return relay(request, request.rawPath(), "node", state -> own);
    }

    /** The leader is asked only about what this server does not know, so logs can be read while there is none. */
    private CompletionStage<Reply> relay(
            Request request, String path, String what, Function<ClusterState, @Nullable Node> find) {
        if (request.body().size() > MOST_BODY_BYTES) {
            throw new ApiException(413, "a body for a client is limited to %d bytes".formatted(MOST_BODY_BYTES));
        }
        ClientApi.Call call = new ClientApi.Call(
                request.method(),
                path,
                request.rawQuery(),
                Bytes.copyOf(request.body().toArrayUnsafe()),
                // A node is shown a token only where it must judge it.
                path.endsWith("/exec") || path.endsWith("/action") ? Callers.secretOf(request) : "");
        Node known = find.apply(control.view());
        return known != null
                ? switchboard.call(known, call, request)
                : request.resuming(control.read(Consistency.DEFAULT))
                        .thenCompose(
                                fresh -> switchboard.call(ApiException.found(find.apply(fresh), what), call, request));
    }
}
