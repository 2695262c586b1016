package muster.protocol.spec.check;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.JobType;
import muster.protocol.spec.Parameterized;
import muster.protocol.spec.Periodic;
import muster.protocol.spec.policy.UpdateStrategy;
import muster.protocol.text.CronSchedule;

/** Finds everything that is wrong with a job in itself, whatever the cluster. */
public final class JobValidator {
    public static final int MOST_ALLOCATIONS = 50_000;
    public static final int HIGHEST_PRIORITY = 100;
    private static final int LONGEST_ID = 512;
    private static final Pattern NAME = Pattern.compile("[a-zA-Z0-9_-]{1,128}");

    private JobValidator() {}

    public static Findings check(JobSpec job) {
        return Place.review(job, JobValidator::job);
    }

    private static void job(Place<JobSpec> at) {
        JobSpec job = at.value();
        identity(at);
        at.between(JobSpec::priority, 1, HIGHEST_PRIORITY);
        at.require(!job.datacenters().contains(""), JobSpec::datacenters, "must not hold an empty name");
        at.require(!job.groups().isEmpty(), JobSpec::groups, "a job needs at least one group");
        at.distinct(JobSpec::groups, job.groups().stream().map(GroupSpec::name));
        long allocations = job.groups().stream().mapToLong(GroupSpec::count).sum();
        at.require(
                allocations <= MOST_ALLOCATIONS,
                JobSpec::groups,
                "the counts add up to " + allocations + ", and a job may have at most " + MOST_ALLOCATIONS);
        at.each(JobSpec::constraints, PlacementRules::constraint);
        at.each(JobSpec::affinities, affinity -> PlacementRules.affinity(affinity, job.type()));
        at.each(JobSpec::spreads, spread -> PlacementRules.spread(spread, job.type()));
        at.block(JobSpec::periodic, periodic -> periodic(periodic, job.type()));
        at.block(JobSpec::parameterized, parameterized -> parameterized(parameterized, job.type()));
        at.each(JobSpec::groups, group -> GroupRules.group(group, job));
        boolean promotes = canaries(job).anyMatch(UpdateStrategy::autoPromote);
        if (promotes && !canaries(job).allMatch(UpdateStrategy::autoPromote)) {
            at.warn(
                    JobSpec::groups,
                    "canaries are promoted automatically only if every group with canaries sets auto_promote");
        }
        UnheededSettings.warn(at);
    }

    private static Stream<UpdateStrategy> canaries(JobSpec job) {
        return job.groups().stream()
                .map(GroupSpec::update)
                .filter(Objects::nonNull)
                .filter(update -> update.canary() > 0);
    }

    private static void identity(Place<JobSpec> at) {
        JobSpec job = at.value();
        at.required(JobSpec::id);
        at.require(
                job.id().chars().noneMatch(c -> c == ' ' || Character.isISOControl(c)),
                JobSpec::id,
                "must not hold spaces or control characters");
        at.require(job.id().length() <= LONGEST_ID, JobSpec::id, "must be at most " + LONGEST_ID + " characters long");
        at.require(job.name().indexOf(0) < 0, JobSpec::name, "must not hold a null character");
        String nameRule = "must be 1 to 128 letters, digits, dashes or underscores";
        at.require(NAME.matcher(job.namespace()).matches(), JobSpec::namespace, nameRule);
        at.require(NAME.matcher(job.nodePool()).matches(), JobSpec::nodePool, nameRule);
    }

    private static void periodic(Place<Periodic> at, JobType type) {
        Periodic periodic = at.value();
        if (!periodic.enabled()) {
            return;
        }
        onlyForBatch(at, type);
        at.oneOf(Periodic::specType, List.of("cron"));
        if (periodic.spec().isEmpty() == periodic.specs().isEmpty()) {
            at.error("needs either cron or crons, and not both");
        }
        try {
            CronSchedule.of(periodic);
        } catch (IllegalArgumentException e) {
            at.error(String.valueOf(e.getMessage()));
        }
    }

    private static void parameterized(Place<Parameterized> at, JobType type) {
        onlyForBatch(at, type);
        Set<String> optional = new HashSet<>(at.value().metaOptional());
        at.value().metaRequired().stream()
                .filter(optional::contains)
                .forEach(
                        key -> at.error(Parameterized::metaRequired, Wording.quote(key) + " is also in meta_optional"));
    }

    private static void onlyForBatch(Place<?> at, JobType type) {
        if (!type.runsToCompletion()) {
            at.error("is only for batch and sysbatch jobs, and this is a " + type.text() + " job");
        }
    }
}
