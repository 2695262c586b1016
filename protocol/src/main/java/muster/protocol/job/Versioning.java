package muster.protocol.job;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import muster.protocol.entity.Decision;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationEvent;
import muster.protocol.evaluation.Trigger;

/** The rules by which a job gains versions and loses old ones. */
public final class Versioning {
    public static final int DEFAULT_VERSIONS_KEPT = 6;

    private Versioning() {}

    /** Registers a version and, unless the job only launches others, asks for its evaluation. */
    public static Decision<Job> add(Job job, JobVersion version, int versionsKept, String evaluationId, Trigger why) {
        return evaluated(
                Decision.emit(new JobEvent.JobRegistered(version, dropped(job, versionsKept))),
                version,
                evaluationId,
                why);
    }

    /** Registers an earlier version's specification again. */
    public static Decision<Job> revert(Job job, JobVersion target, String evaluationId, Trigger why, Instant now) {
        JobVersion next = requireNonNull(job.current()).successor(target.spec(), target.source(), false, now);
        return add(job, next, keptSoFar(job), evaluationId, why);
    }

    static Decision<Job> evaluated(Decision<Job> decision, JobVersion version, String evaluationId, Trigger why) {
        return version.isTemplate()
                ? decision
                : decision.and(new EvaluationEvent.EvaluationCreated(Evaluation.pending(evaluationId, version, why)));
    }

    /** The decision, with this priority for the evaluation that it creates. 0 stands for the job's own. */
    static Decision<Job> prioritized(Decision<Job> decision, int priority) {
        return priority == 0
                ? decision
                : new Decision<>(
                        decision.events().stream()
                                .map(event -> event instanceof EvaluationEvent.EvaluationCreated created
                                        ? new EvaluationEvent.EvaluationCreated(
                                                created.evaluation().prioritized(priority))
                                        : event)
                                .toList(),
                        decision.refusal());
    }

    /** For changes that come without a limit of their own: the history does not grow past its length or the default. */
    static int keptSoFar(Job job) {
        long untagged = job.versions().values().stream()
                .filter(version -> version.tag() == null)
                .count();
        return (int) Math.max(DEFAULT_VERSIONS_KEPT, untagged);
    }

    /** The oldest untagged versions that must go for one more to fit. The latest stable one stays, for reverts. */
    static List<Integer> dropped(Job job, int versionsKept) {
        JobVersion stable = job.stableBefore(Integer.MAX_VALUE);
        List<JobVersion> untagged = job.versions().values().stream()
                .filter(version -> version.tag() == null)
                .toList();
        return untagged.stream()
                .map(JobVersion::number)
                .filter(number -> stable == null || number != stable.number())
                .limit(Math.max(0, untagged.size() + 1 - versionsKept))
                .toList();
    }
}
