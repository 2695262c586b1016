package muster.cli.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.Route;
import muster.cli.terminal.Table;
import muster.cli.terminal.Words;
import muster.protocol.spec.Periodic;
import muster.protocol.text.CronSchedule;
import org.jspecify.annotations.Nullable;

/** A job, as a list entry or whole; only the whole one has a version, stability and a parent's settings. */
public record JobInfo(
        String id,
        String name,
        String namespace,
        String parentId,
        String type,
        int priority,
        List<String> datacenters,
        String nodePool,
        String status,
        boolean stop,
        boolean stable,
        long version,
        long submitTime,
        @Nullable Tag versionTag,
        @Nullable JsonNode periodic,
        @Nullable JsonNode parameterizedJob) {

    public record Tag(String name, String description) {}

    public boolean isPeriodic() {
        return parentId.isEmpty() && isSet(periodic);
    }

    public boolean isParameterized() {
        return parentId.isEmpty() && isSet(parameterizedJob);
    }

    /** Only of a whole job. */
    public Optional<Instant> nextLaunch(Instant now) {
        return Optional.ofNullable(periodic)
                .filter(any -> isPeriodic() && !isParameterized() && !stop)
                .map(block -> Json.read(block, Periodic.class))
                .filter(Periodic::enabled)
                .map(settings -> CronSchedule.of(settings).next(now));
    }

    public String fullType() {
        return type + (isPeriodic() ? "/periodic" : "") + (isParameterized() ? "/parameterized" : "");
    }

    public String fullStatus() {
        return stop ? status + " (stopped)" : status;
    }

    /** A list entry says {@code true} where the whole job has the settings. */
    private static boolean isSet(@Nullable JsonNode block) {
        return block != null && (block.isObject() || block.asBoolean());
    }

    /** The jobs that a periodic or parameterized one has launched. */
    public static List<JobInfo> launchesOf(Lookup.Found parent) {
        return parent.api().get(Route.of("jobs").with("prefix", parent.id() + "/")).asList(JobInfo.class).stream()
                .filter(job -> job.parentId().equals(parent.id()))
                .toList();
    }

    public static String table(List<JobInfo> jobs) {
        return Table.of(jobs)
                .column("ID", JobInfo::id)
                .columnIf(jobs.stream().map(JobInfo::namespace).distinct().count() > 1, "Namespace", JobInfo::namespace)
                .column("Type", JobInfo::fullType)
                .column("Priority", JobInfo::priority)
                .column("Status", JobInfo::fullStatus)
                .column("Submit Date", job -> Words.time(job.submitTime()))
                .or("No jobs");
    }
}
