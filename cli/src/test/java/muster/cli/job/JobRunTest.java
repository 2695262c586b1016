package muster.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import muster.cli.FakeAgent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobRunTest {
    private static final String JOB = """
            variable "count" {
              type    = number
              default = 1
            }
            job "web" {
              group "app" {
                count = var.count
                task "main" {
                  driver = "raw_exec"
                  config { command = "/bin/true" }
                }
              }
            }
            """;
    private static final String NO_ROOM =
            "'FailedTGAllocs': {'app': {'NodesEvaluated': 2, 'DimensionExhausted': {'memory': 2}}}";

    @RegisterExtension
    final FakeAgent agent = new FakeAgent()
            .withInput(JOB)
            .on("PUT /v1/jobs", "{'EvalID': 'e1', 'Warnings': ''}")
            .on("GET /v1/evaluation/e1/allocations", "[{'ID': 'a1', 'NodeID': 'n1', 'TaskGroup': 'app'}]");

    @ParameterizedTest
    @CsvSource({"successful, 0", "failed, 1", "cancelled, 1"})
    void followsTheEvaluationAndThenTheDeployment(String end, int code) {
        agent.on("GET /v1/evaluation/e1", "{'Status': 'pending'}", "{'Status': 'complete', 'DeploymentID': 'd1'}")
                .on(
                        "GET /v1/deployment/d1",
                        "{'Status': 'running', 'TaskGroups': {'app': {'DesiredTotal': 2, 'PlacedAllocs': 1}}}")
                .on("GET /v1/deployment/d1", "{'Status': '" + end + "'}");

        FakeAgent.Ran ran = agent.run("job", "run", "-");

        assertThat(ran.code()).isEqualTo(code);
        assertThat(ran.out()).containsSubsequence("Allocation \"a1\"", "1 of 2 placed", "Deployment \"d1\" " + end);
        assertThat(agent.last("GET /v1/deployment/d1").parameter("index")).isEqualTo("7");
    }

    @ParameterizedTest
    @CsvSource({"east, -verbose, east", "global, -verbose,", "east, -region=west, west"})
    void aJobIsFollowedInTheRegionThatTookIt(String inFile, String flag, String asked) {
        agent.withInput(JOB.replace("job \"web\" {", "job \"web\" {\nregion = \"" + inFile + "\""))
                .on("GET /v1/evaluation/e1", "{'Status': 'complete'}");

        assertThat(agent.run("job", "run", flag, "-").code()).isZero();
        assertThat(agent.last("GET /v1/evaluation/e1").parameter("region")).isEqualTo(asked);
    }

    @Test
    void theCommandThatAPlanSuggestsActsInTheSamePlace() {
        agent.on("PUT /v1/job/web/plan", "{'JobModifyIndex': 4}");

        assertThat(agent.run("job", "plan", "-namespace", "shop", "-region=east", "-")
                        .out())
                .contains("muster job run -check-index 4 -region=east -namespace=shop -");
    }

    @Test
    void followingRidesOutAFailover() {
        agent.on("GET /v1/evaluation/e1", FakeAgent.Answer.text(503, "no leader"))
                .on("GET /v1/evaluation/e1", "{'Status': 'complete'}");

        assertThat(agent.run("job", "run", "-").code()).isZero();
    }

    @Test
    void unplacedWorkExitsWithTwoAndSaysWhy() {
        agent.on("GET /v1/evaluation/e1", "{'Status': 'complete', " + NO_ROOM + "}");

        FakeAgent.Ran ran = agent.run("job", "run", "-");

        assertThat(ran.code()).isEqualTo(2);
        assertThat(ran.out()).contains("Dimension \"memory\" exhausted on 2 nodes");
    }

    @Test
    void aVarFlagWinsOverAFileWhichWinsOverTheEnvironment(@TempDir Path folder) throws IOException {
        String file = "-var-file=" + Files.writeString(folder.resolve("my vars"), "\uFEFFcount = 3\r\n");
        agent.withVariable("NOMAD_VAR_count", "2");

        assertThat(List.of(
                        countAfter("-detach"),
                        countAfter("-detach", file),
                        countAfter("-var", "count=4", "-detach", file)))
                .containsExactly(2, 3, 4);
    }

    @Test
    void checkIndexZeroIsEnforcedAndTheSourceIsKept() {
        agent.run("job", "run", "-detach", "-check-index", "0", "-");

        JsonNode request = agent.last("PUT /v1/jobs").json();
        assertThat(request.path("EnforceIndex").asBoolean()).isTrue();
        assertThat(request.at("/Submission/Source").asText()).isEqualTo(JOB);
    }

    @Test
    void itsOwnJsonOutputCanBeRun() {
        agent.withInput(agent.run("job", "run", "-output", "-var=count=5", "-").out());

        assertThat(countAfter("-detach", "-json")).isEqualTo(5);
    }

    @Test
    void aMistakeIsShownAtItsLineAndNothingIsSent() {
        FakeAgent.Ran ran = agent.withInput(JOB.replace("driver", "drivr")).run("job", "run", "-");

        assertThat(ran.code()).isEqualTo(1);
        assertThat(ran.err()).contains("standard input:9:", "drivr");
        assertThat(agent.received("PUT /v1/jobs")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /* mine */ {"ID": "a"}  | JSON, which has no comments
            {"ID": "a",}            | another item after the comma
            {"Priority": NaN}       | a JSON value
            """)
    void aMistakeInJsonIsShownInItsLine(String text, String expected) {
        assertThat(agent.withInput(text).run("job", "run", "-").err()).contains("standard input:1:", expected, "^");
    }

    @Test
    void anEmptyFileOfVariablesDrawsAWarning(@TempDir Path folder) throws IOException {
        Path empty = Files.writeString(folder.resolve("prod.vars"), "\r\n");

        FakeAgent.Ran ran = agent.run("job", "run", "-detach", "-var-file=" + empty, "-");

        assertThat(ran.err()).isEqualTo("Warning: " + empty + " is empty\n");
        assertThat(ran.code()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"DestructiveUpdate, 1", "InPlaceUpdate, 0"})
    void aPlanExitsWithOneOnlyIfAllocationsStartOrStop(String update, int code) {
        agent.on("PUT /v1/job/web/plan", """
                {'JobModifyIndex': 12, 'Annotations': {'DesiredTGUpdates': {'app': {'%s': 1}}},
                 'Diff': {'Type': 'Edited', 'ID': 'web', 'Fields': [{'Type': 'Edited', 'Name': 'Priority', 'Old': '50', 'New': '70'}]}}
                """.formatted(update));

        FakeAgent.Ran ran = agent.run("job", "plan", "-var", "count=2", "-");

        assertThat(ran.code()).isEqualTo(code);
        assertThat(ran.out()).contains("+/- Priority: \"50\" => \"70\"", "job run -check-index 12 -var=count=2 -");
        assertThat(agent.run("job", "plan", "-diff=false", "-").out()).doesNotContain("Priority");
        assertThat(agent.run("job", "plan", "-diff", "-").out()).contains("Priority");
    }

    @Test
    void aPlanIsColouredOnATerminalAndAJobsOwnCodesAreNot() {
        agent.onATerminal().on("PUT /v1/job/web/plan", """
                {'Diff': {'Type': 'Edited', 'ID': 'web', 'Fields': [
                  {'Type': 'Added', 'Name': 'New', 'New': '\\u001b[2J'}, {'Type': 'Deleted', 'Name': 'Old', 'Old': '1'}]}}
                """);

        assertThat(agent.run("job", "plan", "-").out())
                .contains("\033[33m+/- Job", "\033[32m+ New", "\033[31m- Old")
                .doesNotContain("\033[2J");
    }

    @Test
    void aPlanThatFailsExitsWith255() {
        assertThat(agent.run("job", "plan", "no-such-file").code()).isEqualTo(255);
        assertThat(agent.run("job", "plan", "-no-such-flag", "-").code()).isEqualTo(255);
    }

    private int countAfter(String... flags) {
        agent.run(Stream.of(Stream.of("job", "run"), Stream.of(flags), Stream.of("-"))
                .flatMap(words -> words)
                .toArray(String[]::new));
        return agent.last("PUT /v1/jobs").json().at("/Job/TaskGroups/0/Count").asInt();
    }
}
