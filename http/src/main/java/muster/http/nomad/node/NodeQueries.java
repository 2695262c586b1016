package muster.http.nomad.node;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;
import muster.http.edge.Request;
import muster.http.query.Answer;
import muster.http.query.Listing;
import muster.http.query.Lookup;
import muster.http.query.Query;
import muster.protocol.node.Node;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.settings.NodePool;
import muster.protocol.view.ClusterState;

/** The reads of nodes. */
public final class NodeQueries {
    public static final Lookup<Node> ONE = new Lookup<>(Table.NODE, "node", ClusterState::node, NodeJson::whole);

    private NodeQueries() {}

    public record All(String pool, Listing listing, boolean withResources, boolean withOs) implements Query {
        public static final All PLAIN = new All(NodePool.ALL, Listing.ALL, false, false);

        static All of(Request request, String pool, Listing listing) {
            return new All(
                    pool,
                    listing,
                    request.parameters().flag("resources"),
                    request.parameters().flag("os"));
        }

        @Override
        public List<Scope> scopes() {
            return List.of(Table.NODE.startingWith(listing.prefix()));
        }

        @Override
        public Answer answer(ClusterState state) {
            Stream<Node> nodes = listing.onwardIn(state.nodes().entities(), listing.prefix())
                    .filter(node ->
                            pool.equals(NodePool.ALL) || pool.equals(node.info().nodePool()));
            return listing.pageInOrder(
                    nodes,
                    new Listing.Layout<Node>(
                            node -> Listing.Position.of(node.id()),
                            node -> shown(state, node),
                            node -> NodeJson.stub(state, node).setAll(NodeJson.whole(state, node))));
        }

        private ObjectNode shown(ClusterState state, Node node) {
            ObjectNode json = NodeJson.stub(state, node);
            if (withOs) {
                json.putObject("Attributes")
                        .put("os.name", node.info().attributes().getOrDefault("os.name", ""));
            }
            return withResources ? NodeJson.withResources(json, node.info()) : json;
        }
    }
}
