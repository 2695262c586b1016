package muster.scheduler.place;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.random.RandomGenerator;
import muster.protocol.entity.Ids;
import muster.protocol.node.Node;
import muster.protocol.view.ClusterState;
import org.pcollections.PSortedMap;

/** The nodes that a plan has looked at. The others cost it nothing. */
final class Rooms {
    private final PSortedMap<String, Node> nodes;
    private final Map<String, Room> opened = new HashMap<>();

    Rooms(ClusterState state) {
        nodes = state.nodes().entities();
    }

    Room of(String nodeId) {
        return opened.computeIfAbsent(nodeId, id -> new Room(requireNonNull(nodes.get(id))));
    }

    Room of(Node node) {
        return opened.computeIfAbsent(node.id(), id -> new Room(node));
    }

    /** Every node once, from a random one on. Identifiers are random, so neighbours have nothing else in common. */
    Iterator<Node> tour(RandomGenerator random) {
        String start = Ids.next(random);
        Iterator<Node> upper = nodes.tailMap(start, true).values().iterator();
        Iterator<Node> lower = nodes.headMap(start, false).values().iterator();
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return upper.hasNext() || lower.hasNext();
            }

            @Override
            public Node next() {
                return upper.hasNext() ? upper.next() : lower.next();
            }
        };
    }
}
