package muster.cli.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import muster.cli.terminal.Table;
import muster.cli.terminal.Words;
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
