package muster.scheduler.place;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.protocol.evaluation.PlacementMetrics;
import muster.protocol.node.NodeInfo;
import org.pcollections.TreePMap;

/** Counts what became of the nodes that were looked at for one allocation. */
final class Tally {
    private static final int MAX_REASONS = 20;

    private final SortedMap<String, Integer> classFiltered = new TreeMap<>();
    private final SortedMap<String, Integer> constraintFiltered = new TreeMap<>();
    private final SortedMap<String, Integer> classExhausted = new TreeMap<>();
    private final SortedMap<String, Integer> dimensionExhausted = new TreeMap<>();
    private int fitting;
    private int filtered;
    private int exhausted;

    void fits() {
        fitting++;
    }

    void filtered(NodeInfo node, String constraint) {
        filtered++;
        count(node, classFiltered, constraint, constraintFiltered);
    }

    void exhausted(NodeInfo node, String dimension) {
        exhausted++;
        count(node, classExhausted, dimension, dimensionExhausted);
    }

    /** @param available the nodes in scope, by datacenter */
    PlacementMetrics metrics(SortedMap<String, Integer> available, int coalesced, List<Score> best) {
        int inPool = 0;
        for (int count : available.values()) {
            inPool += count;
        }
        return new PlacementMetrics(
                fitting + filtered + exhausted,
                inPool,
                available,
                filtered,
                frozen(classFiltered),
                frozen(constraintFiltered),
                exhausted,
                frozen(classExhausted),
                frozen(dimensionExhausted),
                coalesced,
                best.stream().map(Score::describe).toList());
    }

    static SortedMap<String, Integer> frozen(SortedMap<String, Integer> counts) {
        return counts.isEmpty() ? TreePMap.empty() : TreePMap.from(counts);
    }

    private static void count(
            NodeInfo node, Map<String, Integer> byClass, String reason, Map<String, Integer> byReason) {
        if (!node.nodeClass().isEmpty()) {
            byClass.merge(node.nodeClass(), 1, Integer::sum);
        }
        // A reason may quote a node's property, and the counts are stored.
        boolean fits = byReason.size() < MAX_REASONS || byReason.containsKey(reason);
        byReason.merge(fits ? reason : "other reasons", 1, Integer::sum);
    }
}
