package muster.http.metrics;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import muster.protocol.job.JobId;
import muster.protocol.job.Lineage;
import muster.protocol.view.ClusterState;
import muster.protocol.view.GroupSummary;
import muster.protocol.view.JobStanding;
import muster.protocol.view.JobStatus;

/** The gauges of jobs. A child counts under its parent, so launches and dispatches add no series. */
final class JobMeters {
    static final int MOST_GROUPS = 2_000;

    private static final List<Map.Entry<String, ToIntFunction<GroupSummary>>> COUNTS = List.of(
            Map.entry("queued", GroupSummary::queued),
            Map.entry("starting", GroupSummary::starting),
            Map.entry("running", GroupSummary::running),
            Map.entry("complete", GroupSummary::complete),
            Map.entry("failed", GroupSummary::failed),
            Map.entry("lost", GroupSummary::lost),
            Map.entry("unknown", GroupSummary::unknown));

    private record Group(JobId job, String name) {}

    private JobMeters() {}

    static void write(ClusterState state, Meters meters) {
        Map<JobStatus, Integer> statuses = new EnumMap<>(JobStatus.class);
        Map<Group, List<GroupSummary>> groups = new LinkedHashMap<>();
        state.jobsStartingWith("").forEach(job -> {
            Lineage lineage = requireNonNull(job.current()).lineage();
            JobId owner = lineage == null ? job.id() : lineage.parent();
            JobStanding standing = state.standing(job.id());
            statuses.merge(standing.status(), 1, Integer::sum);
            standing.groups()
                    .forEach((name, summary) -> groups.computeIfAbsent(
                                    new Group(owner, name), absent -> new ArrayList<>())
                            .add(summary));
        });
        for (JobStatus status : JobStatus.values()) {
            meters.gauge("nomad.nomad.job_status." + status.label(), statuses.getOrDefault(status, 0));
        }
        groups.entrySet().stream().limit(MOST_GROUPS).forEach(group -> write(group.getKey(), group.getValue(), meters));
        meters.gauge("nomad.nomad.job_summary.omitted_groups", Math.max(0, groups.size() - MOST_GROUPS));
    }

    private static void write(Group group, List<GroupSummary> summaries, Meters meters) {
        String[] tags = {
            "namespace", group.job().namespace(), "job", group.job().id(), "task_group", group.name()
        };
        COUNTS.forEach(count -> meters.gauge(
                "nomad.nomad.job_summary." + count.getKey(),
                summaries.stream().mapToInt(count.getValue()).sum(),
                tags));
    }
}
