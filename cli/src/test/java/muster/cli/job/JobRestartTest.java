package muster.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.cli.FakeAgent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobRestartTest {
    @RegisterExtension
    final FakeAgent agent = new FakeAgent()
            .on("GET /v1/jobs", "[{'ID': 'web'}]")
            .on("GET /v1/job/web", "{'TaskGroups': [{'Name': 'app', 'Tasks': [{'Name': 'main'}]}]}")
            .on(
                    "GET /v1/job/web/allocations",
                    Stream.of("a1", "a2", "a3")
                            .map(
                                    "{'ID': '%s', 'TaskGroup': 'app', 'DesiredStatus': 'run', 'ClientStatus': 'running', 'TaskStates': {'main': {}}}"
                                            ::formatted)
                            .collect(Collectors.joining(",", "[", "]")))
            .on("PUT /v1/client/allocation/a1/restart", "{}")
            .on("PUT /v1/client/allocation/a2/restart", FakeAgent.Answer.text(503, "the node is away"))
            .on("PUT /v1/client/allocation/a3/restart", "{}");

    @Test
    void anErrorEndsItUnlessTheUserGoesOn() {
        assertThat(agent.run("job", "restart", "-batch-size", "50%", "web").err())
                .contains("the node is away", "1 allocation left");
        assertThat(agent.received("PUT /v1/client/allocation/a3/restart")).isEmpty();

        FakeAgent.Ran ran = agent.withInput("y\n").run("job", "restart", "-task", "main", "web");

        assertThat(ran.code()).isEqualTo(1);
        assertThat(ran.err()).contains("1 of 3 allocations were not restarted");
        assertThat(agent.last("PUT /v1/client/allocation/a3/restart")
                        .json()
                        .path("TaskName")
                        .asText())
                .isEqualTo("main");
    }

    @ParameterizedTest
    @CsvSource({
        "-batch-size=0, -batch-size",
        "-batch-wait=soon, soon",
        "-group=db, only app",
        "-task=x, only main",
        "-no-shutdown-delay, -reschedule"
    })
    void aBadFlagRestartsNothing(String flag, String complaint) {
        assertThat(agent.run("job", "restart", flag, "web").err()).contains(complaint);
        assertThat(agent.received("PUT /v1/client/allocation/a1/restart")).isEmpty();
    }
}
