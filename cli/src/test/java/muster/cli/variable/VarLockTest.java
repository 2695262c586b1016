package muster.cli.variable;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import muster.cli.FakeAgent;
import muster.cli.FakeAgent.Answer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class VarLockTest {
    private static final String PUT = "PUT /v1/var/leader";
    private static final Answer GRANTED = Answer.json("{}");
    private static final Answer CONFLICT = Answer.text(409, "it is another's");

    @RegisterExtension
    final FakeAgent agent = new FakeAgent();

    @TempDir
    Path folder;

    private List<String> operations() {
        return agent.received(PUT).stream()
                .map(request -> request.target().getQuery().replaceFirst(".*lock-(\\w+).*", "$1"))
                .toList();
    }

    @Test
    void itWaitsForTheLockRunsTheCommandAndReleases() {
        AtomicInteger calls = new AtomicInteger();
        agent.on(PUT, request -> calls.incrementAndGet() < 3 ? CONFLICT : GRANTED);

        FakeAgent.Ran ran = agent.run(
                "var",
                "lock",
                "-ttl=1h",
                "-backoff=1ms",
                "-shell=false",
                "leader",
                "sh",
                "-c",
                "[ $0 = --x ] && exit 7",
                "--x");

        assertThat(ran.code()).as(ran.err()).isEqualTo(7);
        assertThat(operations()).containsExactly("acquire", "acquire", "acquire", "release");
        assertThat(agent.received(PUT).stream()
                        .map(request -> request.json().at("/Lock/ID"))
                        .distinct())
                .hasSize(1);
    }

    @Test
    void withEarlyReturnAContenderRunsNothing() {
        agent.on(PUT, CONFLICT);

        FakeAgent.Ran ran = agent.run("var", "lock", "-early-return", "leader", "touch", folder + "/ran");

        assertThat(ran.code()).isZero();
        assertThat(ran.err()).contains("locked by another");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aLostLockStopsTheCommand() throws IOException {
        Path pid = folder.resolve("pid");
        agent.on(PUT, request -> Files.exists(pid) ? CONFLICT : GRANTED);

        FakeAgent.Ran ran = agent.run(
                "var",
                "lock",
                "-ttl=6s",
                "leader",
                "cd %s; echo $$ > new; mv new pid; exec sleep 600".formatted(folder));

        assertThat(ran.code()).isOne();
        assertThat(ran.err()).contains("lost the lock", "another's");
        assertThat(ProcessHandle.of(Long.parseLong(Files.readString(pid).strip())))
                .isEmpty();
        assertThat(operations()).doesNotContain("release");
    }

    @Test
    void renewalsThatAreNotConfirmedStopItAfterOneTtl() {
        agent.on(PUT, request -> request.parameter("lock-acquire") != null ? GRANTED : Answer.text(503, "no leader"));

        FakeAgent.Ran ran = agent.run("var", "lock", "-ttl=300ms", "-max-retry=1000", "leader", "exec sleep 600");

        assertThat(ran.code()).isOne();
        assertThat(ran.err()).contains("no renewal was confirmed for 300ms");
    }
}
