package muster.scheduler.place;

import java.util.List;
import java.util.SortedMap;
import muster.protocol.evaluation.PlacementMetrics;

/**
 * What came of a plan's requests.
 *
 * @param queued for each group that has some, how many requests found no node
 * @param failures for those groups and for any that no node suits, why
 */
public record Placements(
        SortedMap<String, Integer> queued, SortedMap<String, PlacementMetrics> failures, List<Eviction> evictions) {

    /** An allocation of another job that makes way for one of {@code group}. */
    public record Eviction(String allocationId, String group) {}
}
