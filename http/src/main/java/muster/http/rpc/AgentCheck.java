package muster.http.rpc;

import static java.util.Objects.requireNonNull;

import muster.http.edge.ApiException;
import muster.http.edge.Request;
import muster.protocol.agent.AgentNode;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.catalog.Membership;
import muster.protocol.control.ControlPlane;
import muster.protocol.node.Node;
import muster.protocol.tls.Tls;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** Sees that an agent speaks only for itself: a client by its node's secret, a server by its certificate. */
record AgentCheck(ControlPlane control, Tls tls) {
    /** For a call that acts under no name. Throws if the caller passes itself off as a node that it is not. */
    void requireGenuine(Request request) {
        nodeOf(request, control.view());
    }

    /** Throws unless the caller is the agent of that name. */
    void requireActsAs(Request request, String name) {
        ClusterState state = control.view();
        Node node = nodeOf(request, state);
        CatalogNode holder = state.catalog().entities().get(CatalogNode.keyOf(name));
        Membership held = holder == null ? Membership.EXTERNAL : holder.membership();
        boolean own;
        if (held.server() != null) {
            own = isServer(request) && (node == null || node.info().name().equalsIgnoreCase(name));
        } else if (node == null) {
            own = isServer(request) && state.node(held.clientId()) == null;
        } else {
            own = node.info().name().equalsIgnoreCase(name)
                    && (held.clientId().isEmpty()
                            || held.clientId().equals(node.id())
                            || !requireNonNull(state.catalog().node(name)).isAlive());
        }
        require(own, name);
    }

    /** Throws unless the caller is the agent that it describes. */
    void requireIs(Request request, AgentNode agent) {
        String id = ClientProtocol.credentials(request).nodeId();
        boolean asClient = agent.clientId().equals(id) && control.view().node(id) != null;
        require(
                agent.id().equals(id)
                        && (asClient || agent.clientId().isEmpty())
                        && (!agent.server() || isServer(request)),
                agent.name());
        requireActsAs(request, agent.name());
    }

    private static @Nullable Node nodeOf(Request request, ClusterState state) {
        return state.node(ClientProtocol.credentials(request).nodeId()) == null
                ? null
                : ClientProtocol.authenticated(request, state);
    }

    private boolean isServer(Request request) {
        return tls.isServerOf(control.status().self().region(), request.certificate());
    }

    private static void require(boolean own, String name) {
        if (!own) {
            throw new ApiException(403, "this caller is not the agent \"%s\"".formatted(name));
        }
    }
}
