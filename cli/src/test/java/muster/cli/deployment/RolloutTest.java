package muster.cli.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import muster.cli.FakeAgent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RolloutTest {
    private static final String ESCAPE = "\033";

    @RegisterExtension
    final FakeAgent agent = new FakeAgent().on("GET /v1/deployments", "[{'ID': 'd1'}]");

    private static String state(String status, String description, int healthy) {
        return """
                {'ID': 'd1', 'JobID': 'web', 'JobVersion': 1, 'Status': '%s', 'StatusDescription': '%s',
                 'TaskGroups': {'app': {'DesiredTotal': 4, 'DesiredCanaries': 1, 'PlacedAllocs': 2, 'HealthyAllocs': %d}}}
                """.formatted(status, description, healthy);
    }

    private FakeAgent.Ran monitor(String... flags) {
        return agent.run(Stream.concat(Stream.of("deployment", "status", "-monitor", "d1"), Stream.of(flags))
                .toArray(String[]::new));
    }

    @Test
    void aPipeGetsEachChangeOnceAndNoControlCodes() {
        agent.on(
                "GET /v1/deployment/d1",
                state("running", "", 0),
                state("running", "", 0),
                state("running", "", 1),
                state("successful", "", 1));

        FakeAgent.Ran ran = monitor();

        assertThat(ran.code()).isZero();
        assertThat(ran.out())
                .containsOnlyOnce("0 healthy")
                .containsSubsequence("1 healthy", "muster deployment promote d1")
                .doesNotContain(ESCAPE);
    }

    @Test
    void aTerminalGetsABarThatIsRedrawn() {
        agent.onATerminal().on("GET /v1/deployment/d1", state("running", "", 0), state("successful", "", 1));

        assertThat(monitor("-no-color").out())
                .containsSubsequence("[----------          ]", ESCAPE + "[2A", "[#####-----          ]")
                .doesNotContain(ESCAPE + "[0m");
    }

    @Test
    void aFailureSaysWhatWentWrongAndItsRollbackIsFollowed() {
        agent.on(
                        "GET /v1/deployment/d1",
                        state("running", "", 0),
                        state("failed", "Failed - rolling back to job version 0", 0))
                .on("GET /v1/deployment/allocations/d1", """
                        [{'ID': 'a1', 'DesiredStatus': 'run', 'TaskStates': {'main': {'Events': [
                          {'Time': 1, 'Type': 'Started'}, {'Time': 2, 'Type': 'Terminated', 'DisplayMessage': 'Exit Code: 3'}]}}}]""")
                .on("GET /v1/job/web/deployment", "{'ID': 'd1', 'JobVersion': 1}", "{'ID': 'd2', 'JobVersion': 2}")
                .on("GET /v1/deployment/d2", "{'Status': 'successful'}");

        FakeAgent.Ran ran = monitor();

        assertThat(ran.code()).isEqualTo(1);
        assertThat(ran.out())
                .containsOnlyOnce("Exit Code: 3")
                .containsSubsequence("\"d1\" failed", "\"d2\" successful")
                .doesNotContain("Started");
    }

    @ParameterizedTest
    @CsvSource({
        "true, TERM, xterm, -verbose, true",
        "true, TERM, dumb, -verbose, false",
        "true, NO_COLOR, 1, -verbose, false",
        "true, NOMAD_CLI_NO_COLOR, 1, -force-color, true",
        "true, TERM, xterm, -no-color, false",
        "false, TERM, xterm, -verbose, false",
        "false, NOMAD_CLI_FORCE_COLOR, 1, -verbose, true"
    })
    void colourIsForTerminalsUnlessAskedOtherwise(
            boolean terminal, String variable, String value, String flag, boolean coloured) {
        (terminal ? agent.onATerminal() : agent)
                .withVariable(variable, value)
                .on("GET /v1/deployment/d1", state("successful", "", 1));

        assertThat(monitor(flag).out().contains(ESCAPE + "[32m")).isEqualTo(coloured);
    }
}
