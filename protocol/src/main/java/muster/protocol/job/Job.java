package muster.protocol.job;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import muster.protocol.deployment.Deployment;
import muster.protocol.evaluation.Evaluation;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The state of a job entity. A purged job has no versions, and lasts until its evaluations are collected.
 *
 * @param lastLaunch the latest time for which a periodic job launched a child or chose not to
 * @param scaling the latest requests to scale, newest first
 */
public record Job(
        JobId id,
        PSortedMap<Integer, JobVersion> versions,
        PSortedMap<String, Evaluation> evaluations,
        PSortedMap<String, Deployment> deployments,
        @Nullable Instant lastLaunch,
        List<ScalingRecord> scaling) {

    static Job empty(JobId id) {
        return new Job(id, TreePMap.empty(), TreePMap.empty(), TreePMap.empty(), null, List.of());
    }

    public static Job orEmpty(@Nullable Job job, JobId id) {
        return job == null ? empty(id) : job;
    }

    /** The latest version, or null if the job was purged. */
    public @Nullable JobVersion current() {
        return versions.isEmpty() ? null : versions.get(versions.lastKey());
    }

    public @Nullable JobVersion version(VersionRef ref) {
        JobVersion version = versions.get(ref.number());
        return version != null && version.ref().equals(ref) ? version : null;
    }

    /** The latest stable version before the given one. */
    public @Nullable JobVersion stableBefore(int number) {
        return versions.headMap(number).descendingMap().values().stream()
                .filter(JobVersion::stable)
                .findFirst()
                .orElse(null);
    }

    public @Nullable Deployment latestDeployment() {
        return deployments.values().stream()
                .max(Comparator.comparingInt(Deployment::ordinal))
                .orElse(null);
    }

    public Job withEvaluations(PSortedMap<String, Evaluation> changed) {
        return new Job(id, versions, changed, deployments, lastLaunch, scaling);
    }

    public Job withDeployments(PSortedMap<String, Deployment> changed) {
        return new Job(id, versions, evaluations, changed, lastLaunch, scaling);
    }

    Job withVersions(PSortedMap<Integer, JobVersion> changed) {
        return new Job(id, changed, evaluations, deployments, lastLaunch, scaling);
    }

    /** Null if nothing is left of the job, so that the entity leaves no trace in memory. */
    public @Nullable Job unlessEmpty() {
        return versions.isEmpty() && evaluations.isEmpty() && deployments.isEmpty() ? null : this;
    }
}
