package muster.cli.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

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
        JsonNode periodic,
        JsonNode parameterizedJob) {

    /** A list entry says {@code true} where the whole job has the settings. */
    public boolean isPeriodic() {
        return parentId.isEmpty() && (periodic.isObject() || periodic.asBoolean());
    }

    public boolean isParameterized() {
        return parentId.isEmpty() && (parameterizedJob.isObject() || parameterizedJob.asBoolean());
    }

    public String fullType() {
        return type + (isPeriodic() ? "/periodic" : "") + (isParameterized() ? "/parameterized" : "");
    }

    public String fullStatus() {
        return stop ? status + " (stopped)" : status;
    }
}
