package muster.protocol.evaluation;

import static java.util.Objects.requireNonNull;

import java.util.List;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.entity.Ids;
import muster.protocol.job.Job;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What happens to a job's evaluations. */
public sealed interface EvaluationEvent extends Event<Job> {

    String id();

    @Override
    default Class<Job> stateType() {
        return Job.class;
    }

    @Override
    default List<Row> touches(EntityId entity) {
        return List.of(Table.EVALUATION.row(id()));
    }

    @Variant(200)
    record EvaluationCreated(Evaluation evaluation) implements EvaluationEvent {
        @Override
        public String id() {
            return evaluation.id();
        }

        @Override
        public Job evolve(@Nullable Job state) {
            Job job = Job.orEmpty(state, evaluation.job());
            return job.withEvaluations(job.evaluations().plus(id(), evaluation));
        }

        @Override
        public String summary() {
            return "evaluation %s %s (%s)"
                    .formatted(
                            Ids.brief(id()),
                            evaluation.status().label(),
                            evaluation.trigger().label());
        }
    }

    @Variant(201)
    record EvaluationFinished(String id, EvaluationResult result) implements EvaluationEvent {
        @Override
        public Job evolve(@Nullable Job state) {
            Job job = requireNonNull(state);
            Evaluation evaluation = requireNonNull(job.evaluations().get(id));
            return job.withEvaluations(job.evaluations().plus(id, evaluation.withResult(result)));
        }

        @Override
        public String summary() {
            int unplaced = result.queued().values().stream().mapToInt(n -> n).sum();
            return "evaluation %s %s%s"
                    .formatted(
                            Ids.brief(id),
                            result.status().label(),
                            unplaced == 0 ? "" : ", with %d unplaced".formatted(unplaced));
        }
    }

    @Variant(202)
    record EvaluationRemoved(String id) implements EvaluationEvent {
        @Override
        public @Nullable Job evolve(@Nullable Job state) {
            Job job = requireNonNull(state);
            return job.withEvaluations(job.evaluations().minus(id)).unlessEmpty();
        }

        @Override
        public String summary() {
            return "evaluation %s removed by garbage collection".formatted(Ids.brief(id));
        }
    }
}
