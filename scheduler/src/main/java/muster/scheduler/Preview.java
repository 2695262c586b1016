package muster.scheduler;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import muster.protocol.entity.Decision;
import muster.protocol.entity.Event;
import muster.protocol.entity.Ids;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.PlanPreview;
import muster.protocol.evaluation.Trigger;
import muster.protocol.job.Job;
import muster.protocol.job.JobCommand;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.journal.Deliberation;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.Periodic;
import muster.protocol.text.CronSchedule;
import muster.protocol.view.ClusterState;
import muster.scheduler.place.Placements;

/** A dry run of a registration. */
final class Preview {
    private Preview() {}

    static PlanPreview of(ClusterState state, JobSpec spec, Instant now) {
        String evaluationId = Ids.derivedFrom("preview/" + state.index());
        JobVersion version = registered(state, spec, evaluationId, now);
        Evaluation evaluation = Evaluation.pending(evaluationId, version, Trigger.JOB_REGISTER);
        Planning planning = new Planning(state, evaluation, version, now, 0);
        Placements placements = planning.placements();

        Periodic periodic = spec.periodic();
        return new PlanPreview(
                planning.changes(),
                placements.failures(),
                placements.evictions().stream()
                        .map(Placements.Eviction::allocationId)
                        .toList(),
                periodic == null || !periodic.enabled()
                        ? null
                        : CronSchedule.of(periodic).next(now));
    }

    private static JobVersion registered(ClusterState state, JobSpec spec, String evaluationId, Instant now) {
        JobId id = JobId.of(spec);
        Job job = state.job(id);
        Decision<Job> decision =
                JobCommand.Register.of(spec, evaluationId).decide(job, new Deliberation(id.entity(), job, state, now));
        if (decision.refusal() != null) {
            throw new IllegalArgumentException(decision.refusal().message());
        }
        for (Event<Job> event : decision.events()) {
            job = event.evolve(job);
        }
        return requireNonNull(requireNonNull(job).current());
    }
}
