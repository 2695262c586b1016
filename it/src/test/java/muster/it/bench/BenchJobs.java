package muster.it.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import muster.it.support.Http;
import muster.it.support.Patiently;

/** The small service that every workload registers. */
final class BenchJobs {
    static final int CPU_MHZ = 10;
    static final int MEMORY_MB = 32;
    static final int DISK_MB = 10;

    private static final Duration PATIENCE = Duration.ofMinutes(20);

    private BenchJobs() {}

    static Call register(String id, int count) {
        return Call.put("/v1/jobs", body(id, count));
    }

    static String body(String id, int count) {
        return "{\"Job\": {\"ID\": \"" + id + "\", \"TaskGroups\": [{\"Name\": \"group\", \"Count\": " + count
                + ", \"EphemeralDisk\": {\"SizeMB\": " + DISK_MB + "}, \"Tasks\": [{\"Name\": \"task\","
                + " \"Driver\": \"raw_exec\", \"Config\": {\"command\": \"/bin/sleep\", \"args\": [\"3600\"]},"
                + " \"Resources\": {\"CPU\": " + CPU_MHZ + ", \"MemoryMB\": " + MEMORY_MB + "},"
                + " \"LogConfig\": {\"MaxFiles\": 1, \"MaxFileSizeMB\": 1}}]}]}}";
    }

    /** Waits until the jobs with the prefix have that many allocations in one of the states, such as {@code Running}. */
    static void await(Http http, String prefix, int allocations, Duration lookEvery, String... states) {
        Instant giveUp = Instant.now().plus(PATIENCE);
        while (count(http, prefix, states) < allocations) {
            if (Instant.now().isAfter(giveUp)) {
                throw new AssertionError("the jobs %s* never had %d allocations".formatted(prefix, allocations));
            }
            Patiently.sleep(lookEvery);
        }
    }

    private static int count(Http http, String prefix, String... states) {
        Http.Reply jobs = http.call("GET", "/v1/jobs?stale&prefix=" + prefix, "", Duration.ofMinutes(1));
        int count = 0;
        for (JsonNode job : jobs.json()) {
            for (String state : states) {
                count += job.at("/JobSummary/Summary/group/" + state).asInt();
            }
        }
        return count;
    }
}
