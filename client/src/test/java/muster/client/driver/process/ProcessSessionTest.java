package muster.client.driver.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import muster.client.driver.ExecSession;
import muster.client.os.ExitWatcher;
import muster.client.os.Invocation;
import muster.client.os.ProcessId;
import muster.client.os.ProcessStat;
import muster.client.os.Threads;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;

class ProcessSessionTest {
    private final ExitWatcher exits = new ExitWatcher();

    @AfterEach
    void stop() {
        exits.close();
    }

    private ExecSession open(String script, ExecSession.Size terminal) throws IOException {
        Invocation invocation = Invocation.through(
                Invocation.envAs(null), TreePMap.from(Map.of("PATH", "/usr/bin:/bin", "COLOUR", "teal")));
        ProcessId self = ProcessStat.of((int) ProcessHandle.current().pid())
                .orElseThrow()
                .id();
        return ProcessSession.open(
                new Enclosure(invocation.launcher(), "/usr", List.of(), null, -1),
                self,
                invocation.carried(),
                List.of("/bin/sh", "-c", script),
                terminal,
                exits);
    }

    private static String text(InputStream stream) throws IOException {
        return new String(stream.readAllBytes(), UTF_8);
    }

    @Test
    void carriesInputBothOutputsAndTheExitCode() throws IOException {
        try (ExecSession session = open("wc -c; echo $COLOUR $(pwd) >&2; exit 42", null)) {
            session.stdin().write(new byte[300_000]);
            session.stdin().close();

            assertThat(text(session.stdout())).isEqualTo("300000\n");
            assertThat(text(session.stderr())).isEqualTo("teal /usr\n");
            assertThat(session.exit().join()).isEqualTo(42);
        }
    }

    @Test
    void outputEndsWithTheCommandThoughItsChildHoldsThePipe() throws IOException {
        try (ExecSession session = open("exec 3<&0; cat <&3 & echo done", null)) {
            assertThat(text(session.stdout())).isEqualTo("done\n");
        }
    }

    @Test
    void aTerminalHasItsSizeAndPassesOnAnInterrupt() throws IOException {
        try (ExecSession session =
                open("stty -echo; stty size; read x; stty size; exec cat", new ExecSession.Size(33, 111))) {
            BufferedReader screen = new BufferedReader(new InputStreamReader(session.stdout(), UTF_8));
            assertThat(screen.readLine()).isEqualTo("33 111");
            session.resize(new ExecSession.Size(10, 20));
            session.stdin().write("\necho\n".getBytes(UTF_8));
            assertThat(screen.readLine()).isEqualTo("10 20");
            assertThat(screen.readLine()).isEqualTo("echo");

            session.stdin().write(3);

            assertThat(session.exit().join()).isEqualTo(130);
        }
    }

    @Test
    void closingEndsTheCommandAndAWaitingRead() throws IOException {
        ExecSession session = open("sleep 600", null);
        FutureTask<String> reading = new FutureTask<>(() -> text(session.stdout()));
        Threads.start("reader", reading);

        session.close();

        assertThat(reading).succeedsWithin(Duration.ofSeconds(30)).isEqualTo("");
        assertThat(session.exit()).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(137);
    }
}
