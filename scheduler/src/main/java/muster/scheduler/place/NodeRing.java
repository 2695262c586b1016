package muster.scheduler.place;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import muster.protocol.node.Node;
import muster.scheduler.match.NodeFilter;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * Deals out, in turn, the nodes that a group's filter admits. It filters each node once and only when its turn comes,
 * and forgets one that is not put back, so a placement costs the same however many nodes there are.
 */
final class NodeRing {
    private final Rooms rooms;
    private final NodeFilter filter;
    private final Iterator<Node> unseen;
    private final Deque<Room> seen = new ArrayDeque<>();
    private final SortedMap<String, Integer> inScope = new TreeMap<>();
    private SortedMap<String, Integer> available = TreePMap.empty();

    NodeRing(Rooms rooms, NodeFilter filter, RandomGenerator random) {
        this.rooms = rooms;
        this.filter = filter;
        unseen = rooms.tour(random);
    }

    /** Null when none is left. */
    @Nullable
    Room take(Tally tally) {
        while (unseen.hasNext()) {
            Node node = unseen.next();
            if (node.acceptsWork() && filter.inScope(node.info())) {
                inScope.merge(node.info().datacenter(), 1, Integer::sum);
                String objection = filter.objection(node.info());
                if (objection == null) {
                    return rooms.of(node);
                }
                tally.filtered(node.info(), objection);
            }
        }
        return seen.poll();
    }

    void putBack(Room room) {
        seen.add(room);
    }

    /** The nodes in scope, by datacenter. Empty until all nodes have had a turn. */
    SortedMap<String, Integer> available() {
        if (available.isEmpty() && !unseen.hasNext()) {
            available = Tally.frozen(inScope);
        }
        return available;
    }
}
