package muster.protocol.evaluation;

import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * Where an evaluation stands.
 *
 * @param snapshotIndex the index of the state on which it was last planned, or 0
 * @param blocked the evaluation that waits for room on behalf of this one
 * @param queued for each group, how many allocations are wanted and not placed
 * @param failures for each group that has some, why
 * @param changes for each group, what the plan set out to do
 */
public record EvaluationResult(
        EvaluationStatus status,
        String description,
        long snapshotIndex,
        @Nullable String deploymentId,
        @Nullable String blocked,
        @Nullable String next,
        SortedMap<String, Integer> queued,
        SortedMap<String, PlacementMetrics> failures,
        SortedMap<String, PlanPreview.GroupChanges> changes) {

    public static final EvaluationResult PENDING = of(EvaluationStatus.PENDING, "", 0);

    public static EvaluationResult of(EvaluationStatus status, String description, long snapshotIndex) {
        return new EvaluationResult(
                status,
                description,
                snapshotIndex,
                null,
                null,
                null,
                TreePMap.empty(),
                TreePMap.empty(),
                TreePMap.empty());
    }
}
