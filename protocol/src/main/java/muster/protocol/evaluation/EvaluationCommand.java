package muster.protocol.evaluation;

import java.util.ArrayList;
import java.util.List;
import muster.protocol.entity.Circumstances;
import muster.protocol.entity.Command;
import muster.protocol.entity.Decision;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Ids;
import muster.protocol.entity.Refusal;
import muster.protocol.job.Job;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What can be asked of a job's evaluations. */
public sealed interface EvaluationCommand extends Command<Job> {

    JobId job();

    @Override
    default Class<Job> stateType() {
        return Job.class;
    }

    @Override
    default EntityId entity() {
        return job().entity();
    }

    /**
     * Creates an evaluation, also for a purged job, whose allocations may still need stopping.
     *
     * @param merge whether an evaluation that is ready already makes this one needless
     */
    @Variant(200)
    record Evaluate(Evaluation evaluation, boolean merge) implements EvaluationCommand {
        @Override
        public JobId job() {
            return evaluation.job();
        }

        @Override
        public Decision<Job> decide(@Nullable Job state, Circumstances circumstances) {
            Job job = Job.orEmpty(state, job());
            JobVersion current = job.current();
            if (!merge && current != null && current.isTemplate()) {
                return Decision.refuse(
                        Refusal.Code.INVALID, "a periodic or parameterized job is launched, not evaluated");
            }
            boolean needless = job.evaluations().containsKey(evaluation.id())
                    || (merge && job.evaluations().values().stream().anyMatch(Evaluation::isReady));
            return needless ? Decision.unchanged() : Decision.emit(new EvaluationEvent.EvaluationCreated(evaluation));
        }
    }

    /** Ends an evaluation. It has seen all of the job, so any other that was blocked is cancelled. */
    @Variant(201)
    record Finish(JobId job, String id, EvaluationResult result, List<Evaluation> followUps)
            implements EvaluationCommand {
        @Override
        public Decision<Job> decide(@Nullable Job state, Circumstances circumstances) {
            Evaluation finished = state == null ? null : state.evaluations().get(id);
            if (state == null || finished == null || !finished.isOpen()) {
                return Decision.unchanged();
            }
            List<EvaluationEvent> events = new ArrayList<>();
            for (Evaluation other : state.evaluations().values()) {
                if (other.status() == EvaluationStatus.BLOCKED
                        && !other.id().equals(id)
                        && result.status() == EvaluationStatus.COMPLETE) {
                    String why = "replaced by evaluation " + Ids.brief(id);
                    events.add(new EvaluationEvent.EvaluationFinished(
                            other.id(), EvaluationResult.of(EvaluationStatus.CANCELED, why, 0)));
                }
            }
            followUps.forEach(next -> events.add(new EvaluationEvent.EvaluationCreated(next)));
            events.add(new EvaluationEvent.EvaluationFinished(id, result));
            return Decision.emit(events);
        }
    }
}
