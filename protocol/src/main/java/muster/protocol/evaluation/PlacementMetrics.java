package muster.protocol.evaluation;

import java.util.List;
import java.util.SortedMap;

/**
 * What the scheduler saw when it placed an allocation, or failed to.
 *
 * @param coalescedFailures how many more allocations of the group failed for the same reasons
 * @param scores the best few nodes, best first
 */
public record PlacementMetrics(
        int nodesEvaluated,
        int nodesInPool,
        SortedMap<String, Integer> nodesAvailable,
        int nodesFiltered,
        SortedMap<String, Integer> classFiltered,
        SortedMap<String, Integer> constraintFiltered,
        int nodesExhausted,
        SortedMap<String, Integer> classExhausted,
        SortedMap<String, Integer> dimensionExhausted,
        int coalescedFailures,
        List<NodeScore> scores) {

    /** Among {@code constraintFiltered}. These are Nomad's words, which programs look for. */
    public static final String MISSING_DRIVERS = "missing drivers";

    public record NodeScore(String nodeId, double score, SortedMap<String, Double> parts) {}
}
