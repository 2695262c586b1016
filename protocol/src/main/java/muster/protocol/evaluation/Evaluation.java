package muster.protocol.evaluation;

import java.time.Instant;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.JobType;
import org.jspecify.annotations.Nullable;

/**
 * A request to bring a job's allocations in line with the job.
 *
 * @param nodeId the node whose change led to it
 * @param previous the evaluation that created it
 * @param waitUntil the time before which it is not planned
 */
public record Evaluation(
        String id,
        JobId job,
        JobType type,
        int priority,
        Trigger trigger,
        @Nullable String nodeId,
        @Nullable String previous,
        @Nullable Instant waitUntil,
        EvaluationResult result) {

    public static Evaluation pending(String id, JobVersion version, Trigger trigger) {
        JobSpec spec = version.spec();
        return new Evaluation(
                id,
                version.ref().job(),
                spec.type(),
                spec.priority(),
                trigger,
                null,
                null,
                null,
                EvaluationResult.PENDING);
    }

    /** An evaluation of the same job that this one leaves behind. */
    public Evaluation followUp(String newId, Trigger why, @Nullable Instant notBefore, EvaluationResult initial) {
        return new Evaluation(newId, job, type, priority, why, null, id, notBefore, initial);
    }

    public EvaluationStatus status() {
        return result.status();
    }

    public boolean isOpen() {
        return status() == EvaluationStatus.PENDING || status() == EvaluationStatus.BLOCKED;
    }

    /** Whether it is planned as soon as a worker is free. */
    public boolean isReady() {
        return status() == EvaluationStatus.PENDING && waitUntil == null;
    }

    public Evaluation concerning(@Nullable String node) {
        return new Evaluation(id, job, type, priority, trigger, node, previous, waitUntil, result);
    }

    /** With 0 it keeps the priority that it has. */
    public Evaluation prioritized(int wanted) {
        return wanted == 0 ? this : new Evaluation(id, job, type, wanted, trigger, nodeId, previous, waitUntil, result);
    }

    Evaluation withResult(EvaluationResult changed) {
        return new Evaluation(id, job, type, priority, trigger, nodeId, previous, waitUntil, changed);
    }
}
