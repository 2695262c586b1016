package muster.client.driver.process;

import static muster.client.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import muster.client.driver.Run;
import muster.client.driver.TaskHandle;
import muster.client.logs.LogCollector;
import muster.client.logs.TaskLogs;
import muster.client.os.ExitWatcher;
import muster.client.os.Invocation;
import muster.client.os.ProcessId;
import muster.client.os.SystemFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.pcollections.TreePMap;

class SupervisorTest {
    private static final Path NOWHERE = Path.of("/dev/null");

    @TempDir
    Path home;

    private Supervisor newSupervisor() throws IOException {
        return new Supervisor(new Run("run", Files.createTempDirectory(home, "run")));
    }

    private static ProcessId start(Supervisor supervisor, String shell, String script, Path stdout, Path stderr)
            throws IOException {
        Invocation invocation = Invocation.through(Invocation.envAs(null), TreePMap.singleton("PATH", "/usr/bin:/bin"));
        Enclosure enclosure = new Enclosure(invocation.launcher(), "/", List.of(), null, -1);
        Supervisor.Task task = new Supervisor.Task(List.of("/bin/sh", "-c", script), invocation.carried(), 0);
        return supervisor.start(shell, stdout, stderr, enclosure, task);
    }

    private TaskHandle.Exit exitOf(String shell, String script) throws IOException {
        Supervisor supervisor = newSupervisor();
        try (ExitWatcher exits = new ExitWatcher()) {
            exits.watch(start(supervisor, shell, script, NOWHERE, NOWHERE))
                    .orTimeout(30, TimeUnit.SECONDS)
                    .join();
        }
        return supervisor.exit();
    }

    @Test
    void outputIsKeptThoughTheAgentLeavesBeforeTheSupervisorHasRunALine() throws IOException {
        Path slowShell = Files.writeString(home.resolve("slow"), "#!/bin/sh\n/bin/sleep 0.3; exec /bin/sh \"$@\"\n");
        Files.setPosixFilePermissions(slowShell, PosixFilePermissions.fromString("rwx------"));
        Path logFolder = Files.createDirectory(home.resolve("logs"));
        try (ExitWatcher exits = new ExitWatcher();
                LogCollector collector = new LogCollector(exits)) {
            TaskLogs logs = collector.open("main", home.resolve("pipes"), logFolder, new TaskLogs.Rotation(2, 1000));

            ProcessId started = start(
                    newSupervisor(), slowShell.toString(), "echo out; echo err >&2", logs.stdout(), logs.stderr());
            logs.release();

            exits.watch(started).orTimeout(30, TimeUnit.SECONDS).join();
            eventually(() -> assertThat(logFolder.resolve("main.stdout.0")).hasContent("out"));
            eventually(() -> assertThat(logFolder.resolve("main.stderr.0")).hasContent("err"));
        }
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
