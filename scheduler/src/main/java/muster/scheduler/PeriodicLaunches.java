package muster.scheduler;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import muster.protocol.entity.Command;
import muster.protocol.entity.Ids;
import muster.protocol.job.Job;
import muster.protocol.job.JobCommand;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.job.Lineage;
import muster.protocol.schema.Bytes;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.Parameterized;
import muster.protocol.spec.Periodic;
import muster.protocol.text.CronSchedule;
import muster.protocol.view.ChildrenSummary;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/**
 * Launches periodic jobs. A child is named for the time at which it was due, which follows from the state alone, so a
 * leader that repeats its predecessor's work launches nothing twice.
 */
public final class PeriodicLaunches {
    /** Launches that are overdue by more than this were missed in an outage, and one stands for them all. */
    private static final Duration CATCH_UP = Duration.ofSeconds(5);

    private static final int ANSWERS_KEPT = 50_000;

    private record Question(Periodic periodic, Instant after) {}

    /** Every job is asked about each second, and the answer changes only with a launch. */
    private static final Cache<Question, Instant> NEXT = Caffeine.newBuilder()
            .maximumSize(ANSWERS_KEPT)
            .executor(Runnable::run)
            .build();

    private PeriodicLaunches() {}

    /** The commands to submit, in order. Usually there are none. */
    public static List<Command<?>> due(ClusterState state, JobId jobId, Instant now) {
        Job job = state.job(jobId);
        JobVersion version = job == null ? null : job.current();
        Periodic periodic = version == null ? null : version.spec().periodic();
        if (job == null || version == null || periodic == null || !periodic.enabled() || !launchesItself(version)) {
            return List.of();
        }
        Instant last = job.lastLaunch();
        Instant dueAt =
                next(periodic, last != null && last.isAfter(version.submitTime()) ? last : version.submitTime());
        if (dueAt.isAfter(now)) {
            return List.of();
        }
        Command<?> record =
                new JobCommand.RecordLaunch(jobId, dueAt.plus(CATCH_UP).isBefore(now) ? now : dueAt);
        ChildrenSummary children = state.standing(jobId).children();
        return periodic.prohibitOverlap() && children.pending() + children.running() > 0
                ? List.of(record)
                : List.of(launch(version, dueAt), record);
    }

    /** A job that is parameterized as well only lends its schedule to each of its dispatches. */
    private static boolean launchesItself(JobVersion version) {
        Lineage lineage = version.lineage();
        return !version.stopped()
                && (version.spec().parameterized() == null || (lineage != null && lineage.dispatched()));
    }

    private static Command<?> launch(JobVersion parent, Instant dueAt) {
        JobId id = parent.ref().job();
        String childId = id.id() + "/periodic-" + dueAt.getEpochSecond();
        Bytes payload =
                parent.lineage() == null ? Bytes.EMPTY : parent.lineage().payload();
        return new JobCommand.Launch(
                parent.spec().asChild(childId, Map.of()).<@Nullable Parameterized>with(JobSpec::parameterized, null),
                new Lineage(id, false, payload, ""),
                Ids.derivedFrom(parent.ref().incarnation() + "/" + childId));
    }

    private static Instant next(Periodic periodic, Instant after) {
        return NEXT.get(
                new Question(periodic, after),
                question -> requireNonNullElse(CronSchedule.of(periodic).next(after), Instant.MAX));
    }
}
