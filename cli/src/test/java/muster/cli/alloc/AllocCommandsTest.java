package muster.cli.alloc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import muster.cli.FakeAgent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocCommandsTest {
    private static final String ID = "5b011cdc-0000-4000-8000-000000000000";
    private static final String LOGS = "GET /v1/client/fs/logs/" + ID;

    @RegisterExtension
    final FakeAgent agent = new FakeAgent()
            .on("GET /v1/allocations", "[{'ID': '" + ID + "'}, {'ID': '5bff0000-0000-4000-8000-000000000000'}]")
            .on("GET /v1/allocation/" + ID, """
                    {'ID': '5b011cdc', 'ClientStatus': 'failed', 'TaskStates': {'main': {'State': 'dead', 'StartedAt': '0001-01-01T00:00:00Z',
                      'Events': [{'Type': 'Started'}, {'Type': 'Terminated', 'DisplayMessage': 'Exit Code: 7\\u001b[2J'}]}}}""");

    @Test
    void anOddPrefixIsSearchedByTheByteAndMatchedHere() {
        assertThat(agent.run("alloc", "status", "5B0").code()).isZero();
        assertThat(agent.last("GET /v1/allocations").parameter("prefix")).isEqualTo("5b");
        assertThat(agent.run("alloc", "status", "5b").err()).contains("matches 2 allocations");
    }

    @Test
    void statusShowsTheNewestEventFirstWithoutControlCharacters() {
        assertThat(agent.run("alloc", "status", ID).out())
                .containsSubsequence("Task \"main\" is \"dead\"", "N/A", "Exit Code: 7", "Started")
                .doesNotContain("\u001b");
    }

    @ParameterizedTest
    @CsvSource({"3, 5", "3, 5000", "0, 5", "99, 5"})
    void aTailHasExactlyThatManyLinesHoweverLong(int lines, int width) {
        List<String> all =
                IntStream.range(0, 20).mapToObj(n -> n + "x".repeat(width)).toList();
        serve(String.join("\n", all) + "\n");

        assertThat(agent.run("alloc", "logs", "-tail", "-n", String.valueOf(lines), ID)
                        .out()
                        .lines())
                .containsExactlyElementsOf(all.subList(Math.max(0, all.size() - lines), all.size()));
    }

    @Test
    void aPeriodicJobStandsForItsLatestLaunch() {
        agent.on("GET /v1/jobs", """
                        [{'ID': 'backup'}, {'ID': 'backup/2', 'ParentID': 'backup', 'SubmitTime': 2},
                         {'ID': 'backup/1', 'ParentID': 'backup', 'SubmitTime': 1}]""")
                .on("GET /v1/job/backup/allocations", "[]")
                .on("GET /v1/job/backup%2F2/allocations", "[{'ID': '" + ID + "'}]");
        agent.on(LOGS, FakeAgent.Answer.text(200, "done\n"));

        assertThat(agent.run("alloc", "logs", "-job", "backup")).isEqualTo(new FakeAgent.Ran(0, "done\n", ""));
    }

    @Test
    void followingReadsBothStreamsAndKeepsThemApart() {
        agent.on(LOGS, request -> FakeAgent.Answer.text(200, "from " + request.parameter("type")));

        assertThat(agent.run("alloc", "logs", "-f", ID)).isEqualTo(new FakeAgent.Ran(0, "from stdout", "from stderr"));
        assertThat(agent.run("alloc", "logs", "-stderr", ID).out()).isEqualTo("from stderr");
    }

    @Test
    void anAllocationThatHasEndedIsNotWaitedFor() {
        agent.on(LOGS, FakeAgent.Answer.text(200, "")).run("alloc", "logs", "-f", "-stdout", ID);

        assertThat(agent.last(LOGS).parameter("follow")).isEqualTo("false");
    }

    @Test
    void anUnknownTaskIsAnsweredWithTheRealOnes() {
        assertThat(agent.run("alloc", "logs", ID, "mian").err()).contains("tasks: main");
    }

    private void serve(String log) {
        agent.on(
                LOGS,
                request -> FakeAgent.Answer.text(
                        200, log.substring(Math.max(0, log.length() - Integer.parseInt(request.parameter("offset"))))));
    }
}
