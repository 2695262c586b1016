package muster.client.driver.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import muster.client.driver.Run;
import muster.client.driver.TaskHandle;
import muster.client.os.ExitWatcher;
import muster.client.os.Invocation;
import muster.client.os.Spawn;
import muster.client.os.SystemFiles;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.pcollections.TreePMap;

class SupervisorTest {
    private static final Path NOWHERE = Path.of("/dev/null");

    @TempDir
    Path home;

    private TaskHandle.Exit exitOf(String shell, String script) throws IOException {
        Supervisor supervisor = new Supervisor(new Run("run", Files.createTempDirectory(home, "run")));
        Invocation invocation = Invocation.through(Invocation.envAs(null), TreePMap.singleton("PATH", "/usr/bin:/bin"));
        Enclosure enclosure = new Enclosure(invocation.launcher(), "/", List.of(), null, -1);
        List<String> argv = new ArrayList<>(List.of(shell));
        argv.addAll(supervisor.arguments(NOWHERE, NOWHERE, enclosure, List.of("/bin/sh", "-c", script), 0));
        try (ExitWatcher exits = new ExitWatcher()) {
            exits.watch(Spawn.detached(argv, invocation.carried()))
                    .orTimeout(30, TimeUnit.SECONDS)
                    .join();
        }
        return supervisor.exit();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            exit 0                                         | 0   | 0
            exit 137                                       | 137 | 0
            exit 130                                       | 130 | 0
            exit 255                                       | 255 | 0
            kill -KILL $$                                  | 137 | 9
            kill -INT $$                                   | 130 | 2
            kill -PIPE $$                                  | 141 | 13
            kill -TERM $$                                  | 143 | 15
            kill -KILL 0                                   | 137 | 9
            kill -TERM $PPID; exit 3                       | 3   | 0
            (sleep 0.2; kill -CONT $$) & kill -STOP $$; exit 4 | 4 | 0
            """)
    void tellsAnExitCodeFromASignalWithEitherShell(String script, int code, int signal) throws IOException {
        for (String name : List.of("dash", "bash")) {
            Optional<Path> installed = SystemFiles.tool(name);
            if (installed.isPresent()) {
                // Under this name bash behaves as it does where it is /bin/sh.
                Path shell = Files.createSymbolicLink(
                        Files.createDirectory(home.resolve(name)).resolve("sh"), installed.get());
                assertThat(exitOf(shell.toString(), script))
                        .as(name)
                        .extracting(TaskHandle.Exit::code, TaskHandle.Exit::signal)
                        .containsExactly(code, signal);
                Files.delete(shell);
            }
        }
    }
}
