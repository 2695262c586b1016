package muster.protocol.deployment;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import muster.protocol.job.JobId;
import muster.protocol.job.VersionRef;
import org.jspecify.annotations.Nullable;

/**
 * The rollout of one job version.
 *
 * @param ordinal its place among the job's deployments, which the job assigns when it starts
 * @param activeSince when it started, or was last resumed or promoted
 * @param evaluationPriority that of the evaluation that started it, which its own evaluations take over
 */
public record Deployment(
        String id,
        VersionRef version,
        int ordinal,
        DeploymentStatus status,
        String description,
        Instant activeSince,
        SortedMap<String, GroupRollout> groups,
        int evaluationPriority) {

    public JobId job() {
        return version.job();
    }

    public boolean awaitsPromotion() {
        return groups.values().stream().anyMatch(GroupRollout::awaitsPromotion);
    }

    /** When the group must next have an allocation turn healthy, or null if it has no deadline. */
    public @Nullable Instant requireProgressBy(GroupRollout group, RolloutProgress progress) {
        Instant since = progress.lastHealthy().isAfter(activeSince) ? progress.lastHealthy() : activeSince;
        return group.progressDeadline().isZero() ? null : since.plus(group.progressDeadline());
    }

    static String describeRunning(Collection<GroupRollout> groups) {
        List<GroupRollout> waiting =
                groups.stream().filter(GroupRollout::awaitsPromotion).toList();
        if (waiting.isEmpty()) {
            return "Deployment is running";
        }
        return waiting.stream().allMatch(GroupRollout::autoPromote)
                ? "Deployment is running pending automatic promotion"
                : "Deployment is running but requires manual promotion";
    }
}
