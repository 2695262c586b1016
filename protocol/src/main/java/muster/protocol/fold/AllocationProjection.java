package muster.protocol.fold;

import static java.util.Objects.requireNonNull;

import java.util.stream.Stream;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.Desire;
import muster.protocol.allocation.DesiredStatus;
import muster.protocol.allocation.Health;
import muster.protocol.allocation.Transition;
import muster.protocol.deployment.RolloutProgress;
import muster.protocol.evaluation.Trigger;
import muster.protocol.job.Job;
import muster.protocol.job.JobVersion;
import muster.protocol.job.VersionRef;
import muster.protocol.row.Table;
import muster.protocol.view.AllocationRef;
import muster.protocol.view.DeploymentRef;
import muster.protocol.view.GroupSummary;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** Derives what follows from the placement, change or removal of one allocation. */
final class AllocationProjection {
    private final Draft draft;
    private final @Nullable Allocation before;
    private final @Nullable Allocation after;
    /** Whichever of the two exists, for what never changes. */
    private final Allocation either;

    private final String jobKey;

    private AllocationProjection(Draft draft, @Nullable Allocation before, @Nullable Allocation after) {
        this.draft = draft;
        this.before = before;
        this.after = after;
        either = requireNonNull(after != null ? after : before);
        jobKey = either.job().key();
    }

    static void apply(Draft draft, @Nullable Allocation before, @Nullable Allocation after) {
        AllocationProjection projection = new AllocationProjection(draft, before, after);
        projection.index();
        projection.stamp();
        projection.countVersionUsers();
        projection.summarize();
        projection.trackRollout();
        projection.callAttention();
        CatalogProjection.allocationChanged(draft, projection.either.id(), after);
    }

    private void index() {
        if (before != null && after != null) {
            return;
        }
        String id = either.id();
        String nodeId = after == null ? null : after.nodeId();
        PSortedMap<String, String> ofJob =
                Draft.set(draft.allocationsByJob.getOrDefault(jobKey, TreePMap.empty()), id, nodeId);
        draft.allocationsByJob.set(jobKey, ofJob.isEmpty() ? null : ofJob);
        draft.allocations.set(id, nodeId == null ? null : new AllocationRef(nodeId, null));

        String previousId = after == null ? null : after.placement().previous();
        AllocationRef previous = previousId == null ? null : draft.allocations.get(previousId);
        if (previousId != null && previous != null) {
            draft.allocations.set(previousId, new AllocationRef(previous.nodeId(), id));
            draft.touch(Table.ALLOCATION.row(previousId));
            draft.touch(Table.NODE_ALLOCATIONS.row(previous.nodeId()));
        }
    }

    private void stamp() {
        draft.stamp(Table.ALLOCATION.row(either.id()), after != null);
        draft.stamp(Table.JOB_ALLOCATIONS.row(jobKey), draft.allocationsByJob.containsKey(jobKey));
        draft.touch(Table.NODE_ALLOCATIONS.row(either.nodeId()));
        if (before == null
                || after == null
                || !before.desire().equals(after.desire())
                || !before.assignment().equals(after.assignment())) {
            draft.stamp(Table.ALLOCATION_ORDER.row(either.id()), after != null);
            draft.touch(Table.NODE_ORDERS.row(either.nodeId()));
        }
        if (isLive(before) && !isLive(after)) {
            draft.capacityIndex = draft.index;
        }
    }

    private void countVersionUsers() {
        if (before != null && after != null && before.version().equals(after.version())) {
            return;
        }
        if (after != null) {
            use(after.version());
        }
        if (before != null) {
            release(before.version());
        }
    }

    private void use(VersionRef ref) {
        Job job = draft.jobs.get(jobKey);
        String key = ref.key();
        if ((job == null || job.version(ref) == null) && !draft.retainedVersions.containsKey(key)) {
            throw new IllegalStateException("version %d of job %s is gone".formatted(ref.number(), jobKey));
        }
        draft.versionUsers.set(key, draft.versionUsers.getOrDefault(key, 0) + 1);
    }

    private void release(VersionRef ref) {
        String key = ref.key();
        int users = draft.versionUsers.getOrDefault(key, 0) - 1;
        draft.versionUsers.set(key, users > 0 ? users : null);
        if (users <= 0 && draft.retainedVersions.containsKey(key)) {
            draft.retainedVersions = draft.retainedVersions.minus(key);
            draft.stamp(ref.row(), false);
        }
    }

    private void summarize() {
        JobVersion current = draft.currentVersion(jobKey);
        if (current == null
                || !current.ref().incarnation().equals(either.version().incarnation())) {
            return;
        }
        Standings.change(draft, jobKey, standing -> {
            GroupSummary summary = standing.group(either.group());
            if (before == null) {
                summary = summary.withQueued(Math.max(0, summary.queued() - 1));
            } else if (after != null || !before.clientStatus().isTerminal()) {
                summary = summary.adding(before.clientStatus(), -1);
            }
            if (after != null) {
                summary = summary.adding(after.clientStatus(), 1);
            }
            return standing.withGroup(either.group(), summary)
                    .addingLive((isLive(after) ? 1 : 0) - (isLive(before) ? 1 : 0));
        });
    }

    private void trackRollout() {
        String deploymentId = after == null ? null : after.assignment().deploymentId();
        DeploymentRef ref = deploymentId == null ? null : draft.deployments.get(deploymentId);
        if (after == null || deploymentId == null || ref == null) {
            return;
        }
        Allocation counted =
                before != null && deploymentId.equals(before.assignment().deploymentId()) ? before : null;
        RolloutProgress old = ref.of(after.group());
        int gainedHealth = count(after, true) - count(counted, true);
        RolloutProgress progress = new RolloutProgress(
                old.placed() + (counted == null ? 1 : 0),
                old.healthy() + gainedHealth,
                old.unhealthy() + count(after, false) - count(counted, false),
                counted == null && after.assignment().canary()
                        ? Stream.concat(old.canaries().stream(), Stream.of(after.id()))
                                .toList()
                        : old.canaries(),
                gainedHealth > 0 ? draft.time : old.lastHealthy());
        if (!progress.equals(old)) {
            draft.deployments.set(
                    deploymentId,
                    new DeploymentRef(
                            ref.job(), ref.jobModifyIndex(), ref.progress().plus(after.group(), progress)));
            draft.touch(Table.DEPLOYMENT.row(deploymentId));
            draft.touch(Table.JOB_DEPLOYMENTS.row(jobKey));
        }
    }

    private void callAttention() {
        Trigger trigger = before == null ? null : triggerAfter(before);
        if (trigger != null) {
            draft.callAttention(jobKey, trigger, either.nodeId());
        }
    }

    private @Nullable Trigger triggerAfter(Allocation old) {
        if (after == null) {
            return old.isLive() ? Trigger.NODE_UPDATE : null;
        }
        Desire desire = after.desire();
        if (desire.transition() != old.desire().transition() && desire.transition() != Transition.NONE) {
            return desire.transition() == Transition.MIGRATE ? Trigger.NODE_DRAIN : Trigger.ALLOC_STOP;
        }
        if (desire.status() != DesiredStatus.RUN) {
            return old.isLive() && desire.status() == DesiredStatus.EVICT ? Trigger.PREEMPTION : null;
        }
        if (old.clientStatus() == ClientStatus.UNKNOWN && after.clientStatus() != ClientStatus.UNKNOWN) {
            return Trigger.RECONNECT;
        }
        return old.isLive() && !after.isLive() && !finishedItsWork(after) ? Trigger.ALLOC_FAILURE : null;
    }

    private boolean finishedItsWork(Allocation ended) {
        JobVersion current = draft.currentVersion(jobKey);
        return ended.clientStatus() == ClientStatus.COMPLETE
                && (current == null || current.spec().type().runsToCompletion());
    }

    private static boolean isLive(@Nullable Allocation allocation) {
        return allocation != null && allocation.isLive();
    }

    private static int count(@Nullable Allocation allocation, boolean healthy) {
        Health health = allocation == null ? null : allocation.health();
        return health != null && health.healthy() == healthy ? 1 : 0;
    }
}
