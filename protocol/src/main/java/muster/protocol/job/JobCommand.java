package muster.protocol.job;

import static muster.protocol.entity.Refusal.Code.CONFLICT;
import static muster.protocol.entity.Refusal.Code.INVALID;
import static muster.protocol.entity.Refusal.Code.NOT_FOUND;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import muster.protocol.deployment.Deployment;
import muster.protocol.deployment.DeploymentEvent;
import muster.protocol.entity.Circumstances;
import muster.protocol.entity.Command;
import muster.protocol.entity.Decision;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationEvent;
import muster.protocol.evaluation.Trigger;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.schema.Variant;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import org.jspecify.annotations.Nullable;

/**
 * What can be asked of a job's versions. Specifications arrive validated. A command that carries an evaluation's
 * identifier creates that evaluation, unless the job only launches others.
 */
public sealed interface JobCommand extends Command<Job> {

    JobId job();

    @Override
    default Class<Job> stateType() {
        return Job.class;
    }

    @Override
    default EntityId entity() {
        return job().entity();
    }

    /** A command for a job that must exist. */
    sealed interface OnExisting extends JobCommand {
        Decision<Job> decide(Job state, JobVersion current, Circumstances circumstances);

        @Override
        default Decision<Job> decide(@Nullable Job state, Circumstances circumstances) {
            JobVersion current = state == null ? null : state.current();
            return state == null || current == null
                    ? Decision.refuse(NOT_FOUND, "job \"%s\" not found".formatted(job().id()))
                    : decide(state, current, circumstances);
        }
    }

    /**
     * Stores the specification as a new version, if it differs from the current one.
     *
     * @param expectedIndex the index that the job's specification must have, 0 meaning that it must not exist
     * @param preserveCounts whether groups that exist keep their counts
     * @param preserveResources whether tasks that exist keep their resources
     * @param evaluationPriority 0 for the job's own
     */
    @Variant(100)
    record Register(
            JobSpec spec,
            @Nullable JobSource source,
            boolean stopped,
            @Nullable Long expectedIndex,
            boolean preserveCounts,
            int versionsKept,
            String evaluationId,
            boolean preserveResources,
            int evaluationPriority)
            implements JobCommand {

        public static Register of(JobSpec spec, String evaluationId) {
            return new Register(
                    spec, null, false, null, false, Versioning.DEFAULT_VERSIONS_KEPT, evaluationId, false, 0);
        }

        @Override
        public JobId job() {
            return JobId.of(spec);
        }

        @Override
        public Decision<Job> decide(@Nullable Job state, Circumstances circumstances) {
            return Versioning.prioritized(register(state, circumstances), evaluationPriority);
        }

        private Decision<Job> register(@Nullable Job state, Circumstances circumstances) {
            Row row = Table.JOB_SPEC.row(job());
            if (!circumstances.satisfies(row, expectedIndex)) {
                return outdated(expectedIndex, circumstances.modifyIndex(row));
            }
            Job job = Job.orEmpty(state, job());
            JobVersion current = job.current();
            Instant now = circumstances.now();
            if (current == null) {
                VersionRef first = new VersionRef(job(), evaluationId, 0);
                JobVersion version = new JobVersion(first, spec, now, stopped, false, null, source, null);
                return Versioning.add(job, version, versionsKept, evaluationId, Trigger.JOB_REGISTER);
            }
            String forbidden = forbiddenChange(current);
            if (forbidden != null) {
                return Decision.refuse(INVALID, forbidden);
            }
            JobSpec counted = preserveCounts ? spec.withCountsOf(current.spec()) : spec;
            JobSpec wanted = preserveResources ? counted.withResourcesOf(current.spec()) : counted;
            boolean sameSpec = wanted.equals(current.spec());
            if (sameSpec && stopped == current.stopped()) {
                return Versioning.evaluated(Decision.unchanged(), current, evaluationId, Trigger.JOB_REGISTER);
            }
            JobSource text = source == null && sameSpec ? current.source() : source;
            JobVersion next = current.successor(wanted, text, stopped, now);
            return Versioning.add(job, next, versionsKept, evaluationId, Trigger.JOB_REGISTER);
        }

        private @Nullable String forbiddenChange(JobVersion current) {
            JobSpec old = current.spec();
            if (old.type() != spec.type()) {
                return "a job's type cannot change: purge the job first";
            }
            if ((old.periodic() == null) != (spec.periodic() == null)) {
                return "a job cannot gain or lose its periodic block: purge the job first";
            }
            if ((old.parameterized() == null) != (spec.parameterized() == null)) {
                return "a job cannot gain or lose its parameterized block: purge the job first";
            }
            return null;
        }
    }

    /** Creates the child of a periodic or parameterized job. A child that exists is left alone. */
    @Variant(101)
    record Launch(JobSpec spec, Lineage lineage, String evaluationId) implements JobCommand {
        @Override
        public JobId job() {
            return JobId.of(spec);
        }

        @Override
        public Decision<Job> decide(@Nullable Job state, Circumstances circumstances) {
            Job job = Job.orEmpty(state, job());
            if (job.current() != null) {
                return Decision.unchanged();
            }
            VersionRef first = new VersionRef(job(), evaluationId, 0);
            JobVersion version = new JobVersion(first, spec, circumstances.now(), false, false, null, null, lineage);
            Trigger why = lineage.dispatched() ? Trigger.JOB_REGISTER : Trigger.PERIODIC_JOB;
            return Versioning.add(job, version, 1, evaluationId, why);
        }
    }

    /**
     * Stopping a job that does not exist changes nothing.
     *
     * @param evaluationPriority 0 for the job's own
     */
    @Variant(102)
    record Stop(JobId job, boolean purge, String evaluationId, int evaluationPriority) implements JobCommand {
        public Stop(JobId job, boolean purge, String evaluationId) {
            this(job, purge, evaluationId, 0);
        }

        @Override
        public Decision<Job> decide(@Nullable Job state, Circumstances circumstances) {
            JobVersion current = state == null ? null : state.current();
            if (state == null || current == null) {
                return Decision.unchanged();
            }
            Decision<Job> decision = Decision.unchanged();
            if (purge) {
                decision = Decision.emit(new JobEvent.JobPurged(false, null));
            } else if (!current.stopped()) {
                List<Integer> dropped = Versioning.dropped(state, Versioning.keptSoFar(state));
                decision = Decision.emit(new JobEvent.JobStopped(circumstances.now(), dropped));
            }
            return Versioning.prioritized(
                    Versioning.evaluated(decision, current, evaluationId, Trigger.JOB_DEREGISTER), evaluationPriority);
        }
    }

    @Variant(103)
    record Revert(JobId job, int version, @Nullable Integer expectedVersion, String evaluationId)
            implements OnExisting {
        @Override
        public Decision<Job> decide(Job state, JobVersion current, Circumstances circumstances) {
            JobVersion target = state.versions().get(version);
            if (target == null) {
                return Decision.refuse(NOT_FOUND, "job \"%s\" has no version %d".formatted(job.id(), version));
            }
            if (version == current.number()) {
                return Decision.refuse(INVALID, "version %d is the current version".formatted(version));
            }
            if (expectedVersion != null && expectedVersion != current.number()) {
                return Decision.refuse(
                        CONFLICT, "the current version is %d, not %d".formatted(current.number(), expectedVersion));
            }
            return Versioning.revert(state, target, evaluationId, Trigger.JOB_REGISTER, circumstances.now());
        }
    }

    /**
     * Sets a group's count, which the caller has checked against its scaling policy.
     *
     * @param count null for a remark, which changes nothing
     * @param meta a JSON object that only its sender understands, or empty
     */
    @Variant(104)
    record Scale(
            JobId job,
            String group,
            @Nullable Integer count,
            String message,
            boolean error,
            String evaluationId,
            String meta,
            @Nullable Long expectedIndex)
            implements OnExisting {
        @Override
        public Decision<Job> decide(Job state, JobVersion current, Circumstances circumstances) {
            GroupSpec scaled = current.spec().group(group);
            if (scaled == null) {
                return Decision.refuse(INVALID, "job \"%s\" has no group \"%s\"".formatted(job.id(), group));
            }
            Instant now = circumstances.now();
            JobEvent noted = new JobEvent.JobScaled(new ScalingRecord(
                    group, now, scaled.count(), count, message, error, count == null ? null : evaluationId, meta));
            if (count == null) {
                return Decision.emit(noted);
            }
            Row row = Table.JOB_SPEC.row(job);
            if (!circumstances.satisfies(row, expectedIndex)) {
                return outdated(expectedIndex, circumstances.modifyIndex(row));
            }
            Deployment latest = state.latestDeployment();
            if (latest != null && latest.status().isActive() && latest.version().equals(current.ref())) {
                // A new version would cancel the rollout. Autoscalers know this refusal by its text.
                return Decision.refuse(INVALID, "job scaling blocked due to active deployment");
            }
            if (count == scaled.count()) {
                return Versioning.evaluated(Decision.emit(noted), current, evaluationId, Trigger.JOB_SCALING);
            }
            JobVersion next = current.successor(
                    current.spec().withGroupCount(group, count), current.source(), current.stopped(), now);
            return Versioning.add(state, next, Versioning.keptSoFar(state), evaluationId, Trigger.JOB_SCALING)
                    .and(noted);
        }
    }

    @Variant(105)
    record SetStability(JobId job, int version, boolean stable) implements OnExisting {
        @Override
        public Decision<Job> decide(Job state, JobVersion current, Circumstances circumstances) {
            JobVersion target = state.versions().get(version);
            if (target == null) {
                return Decision.refuse(NOT_FOUND, "job \"%s\" has no version %d".formatted(job.id(), version));
            }
            return target.stable() == stable
                    ? Decision.unchanged()
                    : Decision.emit(new JobEvent.JobStabilityChanged(version, stable));
        }
    }

    /**
     * Names a version.
     *
     * @param version null for the current one
     */
    @Variant(106)
    record Tag(JobId job, @Nullable Integer version, String name, String description) implements OnExisting {
        @Override
        public Decision<Job> decide(Job state, JobVersion current, Circumstances circumstances) {
            JobVersion target = version == null ? current : state.versions().get(version);
            if (target == null) {
                return Decision.refuse(NOT_FOUND, "job \"%s\" has no version %d".formatted(job.id(), version));
            }
            JobVersion holder = tagged(state, name);
            if (holder != null && holder.number() != target.number()) {
                return Decision.refuse(CONFLICT, "tag \"%s\" is on version %d".formatted(name, holder.number()));
            }
            VersionTag tag = new VersionTag(name, description, circumstances.now());
            return Decision.emit(new JobEvent.JobVersionTagged(target.number(), tag));
        }
    }

    @Variant(107)
    record Untag(JobId job, String name) implements OnExisting {
        @Override
        public Decision<Job> decide(Job state, JobVersion current, Circumstances circumstances) {
            JobVersion holder = tagged(state, name);
            return holder == null
                    ? Decision.refuse(NOT_FOUND, "job \"%s\" has no tag \"%s\"".formatted(job.id(), name))
                    : Decision.emit(new JobEvent.JobVersionTagged(holder.number(), null));
        }
    }

    @Variant(108)
    record RecordLaunch(JobId job, Instant dueAt) implements OnExisting {
        @Override
        public Decision<Job> decide(Job state, JobVersion current, Circumstances circumstances) {
            return state.lastLaunch() != null && !dueAt.isAfter(state.lastLaunch())
                    ? Decision.unchanged()
                    : Decision.emit(new JobEvent.JobLaunchRecorded(dueAt));
        }
    }

    /**
     * Removes finished evaluations and deployments.
     *
     * @param deadVersion if it is still the current version and no evaluation is open, the job goes too
     * @param outcome how the job ended, for the journal to remember
     */
    @Variant(109)
    record Collect(
            JobId job,
            List<String> evaluations,
            List<String> deployments,
            @Nullable VersionRef deadVersion,
            @Nullable JobOutcome outcome)
            implements JobCommand {
        public Collect(
                JobId job, List<String> evaluations, List<String> deployments, @Nullable VersionRef deadVersion) {
            this(job, evaluations, deployments, deadVersion, null);
        }

        @Override
        public Decision<Job> decide(@Nullable Job state, Circumstances circumstances) {
            if (state == null) {
                return Decision.unchanged();
            }
            List<Event<Job>> events = new ArrayList<>();
            JobVersion current = state.current();
            if (current != null
                    && current.ref().equals(deadVersion)
                    && state.evaluations().values().stream().noneMatch(Evaluation::isOpen)) {
                events.add(new JobEvent.JobPurged(true, outcome));
            }
            for (String id : new TreeSet<>(evaluations)) {
                Evaluation evaluation = state.evaluations().get(id);
                if (evaluation != null && !evaluation.isOpen()) {
                    events.add(new EvaluationEvent.EvaluationRemoved(id));
                }
            }
            for (String id : new TreeSet<>(deployments)) {
                Deployment deployment = state.deployments().get(id);
                if (deployment != null && !deployment.status().isActive()) {
                    events.add(new DeploymentEvent.DeploymentRemoved(id));
                }
            }
            return Decision.emit(events);
        }
    }

    /** Nomad's command line knows this refusal by its first words. */
    private static Decision<Job> outdated(@Nullable Long expectedIndex, long index) {
        String conflict = index == 0
                ? "job does not exist"
                : index == Circumstances.JUST_CHANGED
                        ? "job was changed by another request just now"
                        : "job exists with conflicting job modify index: " + index;
        return Decision.refuse(CONFLICT, "Enforcing job modify index %d: %s".formatted(expectedIndex, conflict));
    }

    private static @Nullable JobVersion tagged(Job job, String name) {
        return job.versions().values().stream()
                .filter(version -> version.tag() != null && version.tag().name().equals(name))
                .findFirst()
                .orElse(null);
    }
}
