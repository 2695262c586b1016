package muster.protocol.job;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What happens to a job's versions. */
public sealed interface JobEvent extends Event<Job> {

    @Override
    default Class<Job> stateType() {
        return Job.class;
    }

    @Override
    default List<Row> touches(EntityId entity) {
        return List.of(Table.JOB.row(entity.key()));
    }

    private static List<Row> specRows(EntityId entity) {
        return List.of(Table.JOB.row(entity.key()), Table.JOB_SPEC.row(entity.key()));
    }

    private static Job changeVersion(@Nullable Job state, int number, UnaryOperator<JobVersion> change) {
        Job job = requireNonNull(state);
        return job.withVersions(job.versions()
                .plus(number, change.apply(requireNonNull(job.versions().get(number)))));
    }

    /**
     * A new version, which may be the job's first.
     *
     * @param dropped the versions that leave the job's history to make room
     */
    @Variant(100)
    record JobRegistered(JobVersion version, List<Integer> dropped) implements JobEvent {
        @Override
        public Job evolve(@Nullable Job state) {
            Job job = Job.orEmpty(state, version.ref().job());
            return job.withVersions(job.versions().minusAll(dropped).plus(version.number(), version));
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return specRows(entity);
        }

        @Override
        public String summary() {
            return "version %d registered".formatted(version.number());
        }
    }

    /** Stopping makes a version of its own, so that the history shows it. */
    @Variant(101)
    record JobStopped(Instant at, List<Integer> dropped) implements JobEvent {
        @Override
        public Job evolve(@Nullable Job state) {
            Job job = requireNonNull(state);
            JobVersion current = requireNonNull(job.current());
            JobVersion stopped = current.successor(current.spec(), current.source(), true, at);
            return job.withVersions(job.versions().minusAll(dropped).plus(stopped.number(), stopped));
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return specRows(entity);
        }

        @Override
        public String summary() {
            return "stopped";
        }
    }

    /** Only garbage collection knows an outcome. */
    @Variant(102)
    record JobPurged(boolean collected, @Nullable JobOutcome outcome) implements JobEvent {
        @Override
        public @Nullable Job evolve(@Nullable Job state) {
            Job job = requireNonNull(state);
            return Job.empty(job.id())
                    .withEvaluations(job.evaluations())
                    .withDeployments(job.deployments())
                    .unlessEmpty();
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(
                    Table.JOB.row(entity.key()), Table.JOB_SPEC.row(entity.key()), Table.JOB_SCALING.row(entity.key()));
        }

        @Override
        public String summary() {
            return (collected ? "removed by garbage collection" : "purged")
                    + (outcome == null ? "" : ": " + outcome.describe());
        }
    }

    @Variant(103)
    record JobStabilityChanged(int version, boolean stable) implements JobEvent {
        @Override
        public Job evolve(@Nullable Job state) {
            return changeVersion(state, version, earlier -> earlier.withStable(stable));
        }

        @Override
        public String summary() {
            return "version %d marked %s".formatted(version, stable ? "stable" : "unstable");
        }
    }

    @Variant(104)
    record JobVersionTagged(int version, @Nullable VersionTag tag) implements JobEvent {
        @Override
        public Job evolve(@Nullable Job state) {
            return changeVersion(state, version, earlier -> earlier.withTag(tag));
        }

        @Override
        public String summary() {
            return tag == null
                    ? "version %d untagged".formatted(version)
                    : "version %d tagged %s".formatted(version, tag.name());
        }
    }

    @Variant(105)
    record JobScaled(ScalingRecord scaling) implements JobEvent {
        private static final int RECORDS_A_GROUP = 20;

        @Override
        public Job evolve(@Nullable Job state) {
            Job job = requireNonNull(state);
            JobVersion current = job.current();
            List<ScalingRecord> records = new ArrayList<>(List.of(scaling));
            int ofGroup = 1;
            for (ScalingRecord earlier : job.scaling()) {
                boolean kept = earlier.group().equals(scaling.group())
                        ? ++ofGroup <= RECORDS_A_GROUP
                        : current != null && current.spec().group(earlier.group()) != null;
                if (kept) {
                    records.add(earlier);
                }
            }
            return new Job(
                    job.id(),
                    job.versions(),
                    job.evaluations(),
                    job.deployments(),
                    job.lastLaunch(),
                    List.copyOf(records));
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(Table.JOB_SCALING.row(entity.key()));
        }

        @Override
        public String summary() {
            return scaling.count() == null
                    ? "remark on the scale of %s: %s".formatted(scaling.group(), scaling.message())
                    : "%s scaled from %d to %d".formatted(scaling.group(), scaling.previousCount(), scaling.count());
        }
    }

    @Variant(106)
    record JobLaunchRecorded(Instant dueAt) implements JobEvent {
        @Override
        public Job evolve(@Nullable Job state) {
            Job job = requireNonNull(state);
            return new Job(job.id(), job.versions(), job.evaluations(), job.deployments(), dueAt, job.scaling());
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of();
        }

        @Override
        public String summary() {
            return "schedule followed up to " + dueAt;
        }
    }
}
