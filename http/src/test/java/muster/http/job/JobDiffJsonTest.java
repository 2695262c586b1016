package muster.http.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.diff.JobDiff;
import org.junit.jupiter.api.Test;

class JobDiffJsonTest {
    private final JobSpec job = SampleJobs.withEnv(SampleJobs.service("web", 2), "RELEASE", "old");
    private final JobDiff diff =
            JobDiff.between(job, SampleJobs.withEnv(job, "RELEASE", "new").withGroupCount("app", 1), true);

    private record Plan(boolean replaces) implements JobDiffJson.Consequences {
        @Override
        public Map<String, Long> updates(String group) {
            return Map.of("destroy", 1L, "create", 0L);
        }

        @Override
        public boolean replaces(String group, String task) {
            return replaces;
        }
    }

    @Test
    void aHistorysDiffHasNoAnnotations() {
        JsonNode json = JobDiffJson.write(diff);

        assertThat(json.get("ID").asText()).isEqualTo("web");
        assertThat(json.at("/TaskGroups/0/Tasks/0/Fields/0"))
                .hasToString(
                        "{\"Type\":\"Edited\",\"Name\":\"Env[RELEASE]\",\"Old\":\"old\",\"New\":\"new\",\"Annotations\":null}");
        assertThat(json.at("/TaskGroups/0/Updates").isNull()).isTrue();
    }

    @Test
    void aPlansDiffSaysWhatEachChangeForces() {
        JsonNode group = JobDiffJson.write(diff, new Plan(true)).at("/TaskGroups/0");

        assertThat(group.get("Updates")).hasToString("{\"destroy\":1}");
        assertThat(group.at("/Fields/0/Annotations/0").asText()).isEqualTo("forces destroy");
        assertThat(group.at("/Tasks/0/Annotations/0").asText()).isEqualTo("forces create/destroy update");
        assertThat(JobDiffJson.write(diff, new Plan(false))
                        .at("/TaskGroups/0/Tasks/0/Annotations/0")
                        .asText())
                .isEqualTo("forces in-place update");
    }
}
