package muster.protocol.evaluation;

import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** What registering a job would do. */
public record PlanPreview(
        SortedMap<String, GroupChanges> groups,
        SortedMap<String, PlacementMetrics> failures,
        List<String> preemptedAllocations,
        @Nullable Instant nextLaunch) {

    public record GroupChanges(
            int place, int stop, int migrate, int inPlace, int destructive, int canary, int ignore, int preemptions) {}
}
