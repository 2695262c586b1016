package muster.scheduler;

import java.time.Duration;

/**
 * How long things are kept after they end.
 *
 * @param evaluations also for the allocations of service and system jobs
 * @param batchEvaluations also for the allocations of batch and sysbatch jobs
 * @param tokens after they expire
 */
public record GcPolicy(
        Duration evaluations,
        Duration batchEvaluations,
        Duration deployments,
        Duration jobs,
        Duration nodes,
        Duration tokens) {
    public static final GcPolicy DEFAULT = new GcPolicy(
            Duration.ofHours(1),
            Duration.ofHours(24),
            Duration.ofHours(1),
            Duration.ofHours(4),
            Duration.ofHours(24),
            Duration.ofHours(1));
}
