package muster.scheduler;

import java.time.Instant;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.PlanPreview;
import muster.protocol.job.JobVersion;
import muster.protocol.spec.JobSpec;
import muster.protocol.view.ClusterState;

/** Plans evaluations. It does no I/O and reads no clock: the same arguments give the same plan. */
public final class Scheduler {
    private Scheduler() {}

    public static Plan plan(ClusterState state, Evaluation evaluation, Instant now, long seed) {
        JobVersion current = state.currentVersion(evaluation.job());
        JobVersion wanted = current == null || current.stopped() || current.isTemplate() ? null : current;
        return new Planning(state, evaluation, wanted, now, seed).toPlan();
    }

    /**
     * What registering the job would do. For a periodic or parameterized job, what one launch would.
     *
     * @throws IllegalArgumentException if the registration would be refused
     */
    public static PlanPreview preview(ClusterState state, JobSpec spec, Instant now) {
        return Preview.of(state, spec, now);
    }
}
