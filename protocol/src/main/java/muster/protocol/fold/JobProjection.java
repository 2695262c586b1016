package muster.protocol.fold;

import static java.util.Objects.requireNonNull;

import java.util.List;
import muster.protocol.deployment.Deployment;
import muster.protocol.deployment.RolloutProgress;
import muster.protocol.entity.Event;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationStatus;
import muster.protocol.job.Job;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.spec.GroupSpec;
import muster.protocol.view.AllocationRef;
import muster.protocol.view.Attention;
import muster.protocol.view.DeploymentRef;
import muster.protocol.view.EvaluationRef;
import muster.protocol.view.JobStanding;
import org.pcollections.TreePMap;

/** Folds one event of a job entity into the view. */
final class JobProjection {
    private final Draft draft;
    private final String key;
    private final Job before;
    private final Job after;

    private JobProjection(Draft draft, String key, Job before, Job after) {
        this.draft = draft;
        this.key = key;
        this.before = before;
        this.after = after;
    }

    static boolean apply(Draft draft, String key, Event<?> event, List<Row> rows) {
        Job before = draft.jobs.get(key);
        Job after = (Job) event.evolveAny(before);
        draft.jobs.set(key, after);
        JobId id = requireNonNull(before != null ? before : after).id();
        JobProjection projection = new JobProjection(draft, key, Job.orEmpty(before, id), Job.orEmpty(after, id));
        rows.forEach(projection::project);
        return after != null;
    }

    private void project(Row row) {
        switch (row.table()) {
            case EVALUATION -> evaluation(row);
            case DEPLOYMENT -> deployment(row);
            case JOB -> {
                draft.stamp(row, after.current() != null);
                versions();
                standing();
            }
            default -> draft.stamp(row, after.current() != null);
        }
    }

    private void versions() {
        for (JobVersion old : before.versions().values()) {
            if (after.version(old.ref()) != null) {
                continue;
            }
            if (draft.versionUsers.containsKey(old.ref().key())) {
                draft.retainedVersions = draft.retainedVersions.plus(old.ref().key(), old);
            } else {
                draft.stamp(old.ref().row(), false);
            }
        }
        for (JobVersion version : after.versions().values()) {
            if (!version.equals(before.version(version.ref()))) {
                draft.touch(version.ref().row());
            }
        }
    }

    private void standing() {
        JobVersion current = after.current();
        boolean active = current != null && !current.stopped();
        boolean everyNode = current != null
                && !current.isTemplate()
                && current.spec().type().runsOnEveryNode();
        boolean periodic = current != null && current.spec().periodic() != null;
        draft.everyNodeJobs = Draft.set(draft.everyNodeJobs, key, active && everyNode ? after.id() : null);
        draft.periodicJobs = Draft.set(draft.periodicJobs, key, active && periodic ? after.id() : null);
        if (current == null) {
            Standings.remove(draft, key, requireNonNull(before.current()));
            return;
        }
        Standings.change(draft, key, standing -> {
            JobStanding listed = standing;
            for (GroupSpec group : current.spec().groups()) {
                listed = listed.withGroup(group.name(), listed.group(group.name()));
            }
            return listed;
        });
    }

    private void evaluation(Row row) {
        Evaluation old = before.evaluations().get(row.key());
        Evaluation evaluation = after.evaluations().get(row.key());
        draft.stamp(row, evaluation != null);
        draft.stamp(Table.JOB_EVALUATIONS.row(key), !after.evaluations().isEmpty());
        if (evaluation == null) {
            draft.evaluations.set(row.key(), null);
            return;
        }
        if (old == null) {
            draft.evaluations.set(row.key(), new EvaluationRef(after.id(), specIndex()));
        }
        boolean completed = evaluation.status() == EvaluationStatus.COMPLETE;
        Attention attention = draft.attention.get(key);
        if (attention != null
                && (evaluation.isReady() || (completed && evaluation.result().snapshotIndex() >= attention.index()))) {
            draft.attention = draft.attention.minus(key);
        }
        if (after.current() != null) {
            Standings.change(draft, key, standing -> completed ? queueing(standing, evaluation) : standing);
        }
    }

    private static JobStanding queueing(JobStanding standing, Evaluation completed) {
        JobStanding changed = standing.asConsidered();
        for (String group : standing.groups().keySet()) {
            int queued = completed.result().queued().getOrDefault(group, 0);
            changed = changed.withGroup(group, changed.group(group).withQueued(queued));
        }
        return changed;
    }

    private void deployment(Row row) {
        boolean exists = after.deployments().containsKey(row.key());
        draft.stamp(row, exists);
        draft.stamp(Table.JOB_DEPLOYMENTS.row(key), !after.deployments().isEmpty());
        if (!exists) {
            draft.deployments.set(row.key(), null);
        } else if (!before.deployments().containsKey(row.key())) {
            draft.deployments.set(row.key(), new DeploymentRef(after.id(), specIndex(), TreePMap.empty()));
        }
        Deployment old = before.deployments().get(row.key());
        Deployment deployment = after.deployments().get(row.key());
        if (old != null && deployment != null && !old.groups().equals(deployment.groups())) {
            touchCanaries(requireNonNull(draft.deployments.get(row.key())));
        }
    }

    /** Promotion changes how canaries are read, though nothing happens to them. */
    private void touchCanaries(DeploymentRef deployment) {
        for (RolloutProgress progress : deployment.progress().values()) {
            for (String canary : progress.canaries()) {
                AllocationRef allocation = draft.allocations.get(canary);
                if (allocation != null) {
                    draft.touch(Table.ALLOCATION.row(canary));
                    draft.touch(Table.JOB_ALLOCATIONS.row(key));
                    draft.touch(Table.NODE_ALLOCATIONS.row(allocation.nodeId()));
                    CatalogProjection.allocationChanged(
                            draft,
                            canary,
                            requireNonNull(draft.nodes.get(allocation.nodeId()))
                                    .allocations()
                                    .get(canary));
                }
            }
        }
    }

    private long specIndex() {
        return draft.modifyIndex(Table.JOB_SPEC.row(key));
    }
}
