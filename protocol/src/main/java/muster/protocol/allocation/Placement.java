package muster.protocol.allocation;

import java.util.List;
import muster.protocol.evaluation.PlacementMetrics;
import org.jspecify.annotations.Nullable;

/**
 * How an allocation came to be where it is. It never changes.
 *
 * @param previous the allocation that it replaces
 * @param preempted the allocations that were evicted to make room for it
 */
public record Placement(
        Claim claim,
        @Nullable PlacementMetrics metrics,
        @Nullable String previous,
        List<RescheduleAttempt> reschedules,
        List<String> preempted) {}
