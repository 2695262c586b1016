package muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
    @RegisterExtension
    final FakeAgent agent = new FakeAgent();

    @ParameterizedTest
    @ValueSource(strings = {"version", "-v", "--version"})
    void printsItsVersion(String word) {
        assertThat(agent.run(word).out()).startsWith("Muster v");
    }

    @Test
    void printsItsVersionForAProgram() {
        assertThat(agent.run("version", "-json").out()).containsPattern("\"Version\": ?\"[^\"]+\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"job run -help", "job run --help", "help job run", "job run -h"})
    void helpHasExamples(String words) {
        FakeAgent.Ran ran = agent.run(words.split(" ", -1));

        assertThat(ran.code()).isZero();
        assertThat(ran.out()).contains("-check-index", "muster job run conf/jobs/hello.nomad.hcl");
    }

    @Test
    void aMistypedCommandDrawsASuggestion() {
        FakeAgent.Ran ran = agent.run("job", "stats");

        assertThat(ran.code()).isEqualTo(1);
        assertThat(ran.err()).contains("stats", "job status");
    }

    @Test
    void aGroupAloneListsItsCommandsAndFails() {
        FakeAgent.Ran ran = agent.run("alloc");

        assertThat(ran.code()).isEqualTo(1);
        assertThat(ran.err()).contains("logs", "status");
    }

    @Test
    void flagsWinOverTheEnvironment() {
        agent.on("GET /v1/jobs", "[]").withVariable("NOMAD_NAMESPACE", "shop").withVariable("NOMAD_TOKEN", "from-env");

        agent.run("job", "status");
        assertThat(agent.last("GET /v1/jobs").parameter("namespace")).isEqualTo("shop");

        agent.run("job", "status", "--namespace", "a b&c", "-token=from-flag");
        assertThat(agent.last("GET /v1/jobs").parameter("namespace")).isEqualTo("a b&c");
        assertThat(agent.last("GET /v1/jobs").headers().get("X-Nomad-Token")).containsExactly("from-flag");
    }

    @Test
    void anAbsentAgentIsOneLineWithTheCure() {
        agent.stop();

        FakeAgent.Ran ran = agent.run("node", "status");

        assertThat(ran.code()).isEqualTo(1);
        assertThat(ran.err()).hasLineCount(1).contains("no agent answers at http://127.0.0.1:", "NOMAD_ADDR");
    }

    @Test
    void aRefusalIsShownInTheAgentsWords() {
        agent.on("PUT /v1/system/gc", FakeAgent.Answer.text(503, "the journal is unreachable\n"));

        assertThat(agent.run("system", "gc").err()).isEqualTo("Error: the journal is unreachable (HTTP 503)\n");
    }

    @Test
    void anAnswerThatIsNotJsonIsNamed() {
        agent.on("GET /v1/nodes", FakeAgent.Answer.text(200, "<html>"));

        assertThat(agent.run("node", "status").err()).contains("is not valid JSON");
    }

    @Test
    void membersAreListedWithTheirLeader() {
        agent.on("GET /v1/status/leader", "'127.0.0.1:4657'").on("GET /v1/agent/members", """
                {'Members': [
                  {'Name': 'a.global', 'Addr': '127.0.0.1', 'Port': 4648, 'Status': 'alive', 'Tags': {'port': '4647'}},
                  {'Name': 'b.global', 'Addr': '127.0.0.1', 'Port': 4658, 'Status': 'alive', 'Tags': {'port': '4657'}}]}""");

        assertThat(agent.run("server", "members").out())
                .containsPattern("a.global +127.0.0.1 +4648 +alive +false")
                .containsPattern("b.global +127.0.0.1 +4658 +alive +true");
    }

    @Test
    void outputThatCannotBeStoredIsAFailure() throws Exception {
        Process command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "version")
                .redirectOutput(new File("/dev/full"))
                .start();

        assertThat(command.getErrorStream()).asString(StandardCharsets.UTF_8).contains("could not be written");
        assertThat(command.waitFor()).isOne();
    }
}
