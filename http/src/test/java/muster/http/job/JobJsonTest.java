package muster.http.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.check.InvalidJobException;
import muster.protocol.spec.check.JobReview;
import muster.protocol.spec.check.Problem;
import muster.protocol.spec.field.Draft;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobJsonTest {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .build();

    @Test
    void nullsEmptyStringsAndAssignedFieldsSayNothing() throws IOException {
        JobSpec job = JobJson.read(JSON.readTree("""
                {ID: 'web', Name: null, Type: '', Priority: 0, Datacenters: [], Update: null, Version: 9, Stop: true, Novel: 1,
                 TaskGroups: [{Name: 'app', Count: 2, RestartPolicy: {Attempts: null},
                   Tasks: [{Name: 'main', Driver: 'raw_exec', Config: {command: '/bin/sleep', args: ['3600']}}]}]}
                """));

        assertThat(job).isEqualTo(SampleJobs.service("web", 2));
    }

    @Test
    void fieldNamesIgnoreCaseButTheKeysOfMapsDoNot() throws IOException {
        JobSpec job = JobJson.read(JSON.readTree("{id: 'a', PRIORITY: 7, meta: {k: '1', K: '2'}}"));

        assertThat(job.priority()).isEqualTo(7);
        assertThat(job.meta()).isEqualTo(Map.of("k", "1", "K", "2"));
    }

    @Test
    void everyValueOfTheWrongTypeIsNamedByItsPath() throws IOException {
        JsonNode job = JSON.readTree(
                "{Priority: 5000000000, TaskGroups: [null, {Count: '2', Tasks: [{KillTimeout: '5s', Env: {A: 1}}]}]}");

        assertThatThrownBy(() -> JobJson.read(job))
                .isInstanceOfSatisfying(
                        InvalidJobException.class,
                        e -> assertThat(e.problems())
                                .map(Problem::toString)
                                .containsExactly(
                                        "Priority: expected a whole number that fits in 32 bits, but found 5000000000",
                                        "TaskGroups[0]: expected an object, but found null",
                                        "TaskGroups[1].Count: expected a whole number that fits in 32 bits, but found the string \"2\"",
                                        "TaskGroups[1].Tasks[0].KillTimeout: expected a whole number of nanoseconds, but found the string \"5s\"",
                                        "TaskGroups[1].Tasks[0].Env.A: expected a string, but found 1"));
    }

    @Test
    void anUnknownKeywordIsNeverReadAsADefault() throws IOException {
        JsonNode job = JSON.readTree("{ID: 'a', Type: 'cron'}");

        assertThatThrownBy(() -> JobJson.read(job)).hasMessageContaining("type: \"cron\" is not one of");
    }

    @Test
    void aJobMeansTheSameInEachOfItsForms() throws IOException {
        Draft<JobSpec> draft = SampleFile.draft();
        JobSpec job = JobReview.unchecked(draft);

        for (JsonNode form : List.of(JobJson.parsed(draft, false), JobJson.parsed(draft, true), JobJson.write(job))) {
            assertThat(JobJson.read(JSON.readTree(form.toString()))).isEqualTo(job);
        }
    }

    @Test
    void aStoredJobOfAnyTypeCanBeSubmittedAgainUnchanged() {
        for (JobSpec job : List.of(
                SampleJobs.service("a", 0),
                SampleJobs.periodic("b", "@daily"),
                SampleJobs.system("c"),
                SampleJobs.sysbatch("d"))) {
            assertThat(JobReview.of(JobJson.draft(JobJson.write(job))).accepted())
                    .isEqualTo(job);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /Priority                                      | null        | 50           | 50
            /Datacenters                                   | null        | null         | ["*"]
            /Version                                       |             | 0            | 0
            /Update/Canary                                 | 1           | 1            | 0
            /Reschedule/Delay                              | 10000000000 | 10000000000  |
            /Reschedule/Unlimited                          | null        | null         |
            /TaskGroups/0/Update/Canary                    |             | 1            | 1
            /TaskGroups/0/Networks/0/ReservedPorts/0/Value | 80          | 80           | 80
            /TaskGroups/0/Services/0/Name                  | null        | "everything-g" | "everything-g"
            /TaskGroups/0/Tasks/0/Resources/DiskMB         | null        | null         | 0
            /TaskGroups/0/Tasks/0/Config/args              | ["a",1]     | ["a",1]      | ["a",1]
            /TaskGroups/0/Tasks/0/Artifacts/0/RelativeDest | null        | "local/"     | "local/"
            /TaskGroups/0/Tasks/1/Identity/Name            |             |              | "default"
            """)
    void showsAFieldAsWrittenAsCanonicalAndAsStored(String pointer, String written, String canonical, String stored) {
        Draft<JobSpec> draft = SampleFile.draft();

        assertThat(Stream.of(
                                JobJson.parsed(draft, false),
                                JobJson.parsed(draft, true),
                                JobJson.write(JobReview.unchecked(draft)))
                        .map(form -> form.at(pointer).isMissingNode()
                                ? null
                                : form.at(pointer).toString()))
                .containsExactly(written, canonical, stored);
    }
}
