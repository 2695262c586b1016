package muster.scheduler.reconcile;

import java.util.SortedMap;
import java.util.TreeMap;
import muster.protocol.deployment.Deployment;
import muster.protocol.deployment.DeploymentStatus;
import muster.protocol.deployment.GroupRollout;
import muster.protocol.job.Job;
import muster.protocol.job.JobVersion;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobType;
import muster.protocol.spec.policy.UpdateStrategy;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** The deployment of the version that is wanted: the one that exists, or the one that this plan starts. */
public final class Rollout {
    private final @Nullable Deployment existing;
    private final String id;
    private final SortedMap<String, GroupRollout> starting = new TreeMap<>();

    /** @param newId the identifier of the deployment, should one have to start */
    public Rollout(@Nullable Job job, @Nullable JobVersion wanted, String newId) {
        Deployment latest = job == null ? null : job.latestDeployment();
        existing = latest != null && wanted != null && latest.version().equals(wanted.ref()) ? latest : null;
        id = existing == null ? newId : existing.id();
    }

    public @Nullable String id() {
        return existing == null && starting.isEmpty() ? null : id;
    }

    /** The groups of the deployment to start. Empty if none is to. */
    public SortedMap<String, GroupRollout> starting() {
        return TreePMap.fromSortedMap(starting);
    }

    /** Enrols the group with these numbers, if the deployment is yet to start. */
    Gate gate(JobType type, GroupSpec group, int total, int canaries) {
        UpdateStrategy update = group.update();
        if (update == null || update.maxParallel() == 0 || type.runsToCompletion()) {
            return Gate.OPEN;
        }
        if (existing == null && group.count() > 0) {
            starting.put(
                    group.name(),
                    new GroupRollout(
                            total,
                            canaries,
                            false,
                            update.autoPromote(),
                            update.autoRevert(),
                            update.progressDeadline()));
        }
        GroupRollout rollout = (existing == null ? starting : existing.groups()).get(group.name());
        DeploymentStatus status = existing == null ? DeploymentStatus.RUNNING : existing.status();
        if (rollout == null || !(status.isActive() || status == DeploymentStatus.FAILED)) {
            return Gate.OPEN;
        }
        return new Gate(
                status.isActive() ? id : null,
                rollout.awaitsPromotion() ? rollout.desiredCanaries() : 0,
                update.maxParallel(),
                status);
    }
}
