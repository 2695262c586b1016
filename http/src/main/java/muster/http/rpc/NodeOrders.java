package muster.http.rpc;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import muster.http.json.Json;
import muster.http.query.Answer;
import muster.http.query.Query;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.node.Node;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;

/**
 * Changes whenever a node's client has something to learn. Only its index matters, since each client's answer depends
 * on what that client holds.
 *
 * @param predecessors the allocations whose end the node's pending ones may be waiting for
 */
record NodeOrders(String nodeId, List<String> predecessors) implements Query {
    static NodeOrders of(Node node) {
        return new NodeOrders(
                node.id(),
                node.allocations().values().stream()
                        .filter(allocation -> allocation.isLive() && allocation.clientStatus() == ClientStatus.PENDING)
                        .map(allocation -> allocation.placement().previous())
                        .filter(Objects::nonNull)
                        .toList());
    }

    @Override
    public List<Scope> scopes() {
        List<Scope> scopes = new ArrayList<>(List.of(Table.NODE_ORDERS.row(nodeId)));
        predecessors.forEach(id -> scopes.add(Table.ALLOCATION.row(id)));
        return scopes;
    }

    @Override
    public Answer answer(ClusterState state) {
        return Answer.of(Json.array().add(indexIn(state)));
    }
}
