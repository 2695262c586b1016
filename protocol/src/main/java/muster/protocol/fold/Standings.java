package muster.protocol.fold;

import static java.util.Objects.requireNonNull;

import java.util.function.UnaryOperator;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.job.Job;
import muster.protocol.job.JobVersion;
import muster.protocol.job.Lineage;
import muster.protocol.row.Table;
import muster.protocol.spec.JobType;
import muster.protocol.view.ChildrenSummary;
import muster.protocol.view.JobStanding;
import muster.protocol.view.JobStatus;
import org.jspecify.annotations.Nullable;

/** Keeps each job's status and summary, and its parent's count of children, in step with the rest of a draft. */
final class Standings {
    private Standings() {}

    /** Applies a change to a job that is not purged, and derives its status again. */
    static void change(Draft draft, String key, UnaryOperator<JobStanding> change) {
        Job job = requireNonNull(draft.jobs.get(key));
        JobVersion current = requireNonNull(job.current());
        JobStanding before = draft.standings.get(key);
        JobStanding changed = change.apply(before == null ? JobStanding.NEW : before);
        JobStanding after = changed.withStatus(statusOf(job, current, changed));
        if (after.equals(before)) {
            return;
        }
        draft.standings.set(key, after);
        if (before == null
                || !before.groups().equals(after.groups())
                || !before.children().equals(after.children())) {
            draft.touch(Table.JOB_SUMMARY.row(key));
        }
        if (before == null || before.status() != after.status()) {
            draft.touch(Table.JOB.row(key));
            recount(draft, current, before == null ? null : before.status(), after.status());
        }
    }

    static void remove(Draft draft, String key, JobVersion last) {
        JobStanding standing = requireNonNull(draft.standings.get(key));
        draft.standings.set(key, null);
        draft.stamp(Table.JOB_SUMMARY.row(key), false);
        recount(draft, last, standing.status(), JobStatus.DEAD);
    }

    private static JobStatus statusOf(Job job, JobVersion current, JobStanding standing) {
        if (current.isTemplate() || current.spec().type() == JobType.SYSTEM) {
            return current.stopped() ? JobStatus.DEAD : JobStatus.RUNNING;
        }
        if (standing.liveAllocations() > 0) {
            return JobStatus.RUNNING;
        }
        if (current.stopped()) {
            return JobStatus.DEAD;
        }
        boolean waiting =
                !standing.considered() || job.evaluations().values().stream().anyMatch(Evaluation::isOpen);
        return waiting ? JobStatus.PENDING : JobStatus.DEAD;
    }

    private static void recount(Draft draft, JobVersion child, @Nullable JobStatus from, JobStatus to) {
        Lineage lineage = child.lineage();
        if (lineage == null || !draft.standings.containsKey(lineage.parent().key())) {
            return;
        }
        change(draft, lineage.parent().key(), parent -> {
            ChildrenSummary children = parent.children().adding(to, 1);
            return parent.withChildren(from == null ? children : children.adding(from, -1));
        });
    }
}
