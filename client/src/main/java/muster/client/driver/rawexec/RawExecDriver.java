package muster.client.driver.rawexec;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import muster.client.driver.Driver;
import muster.client.driver.Isolation;
import muster.client.driver.Launch;
import muster.client.driver.Run;
import muster.client.driver.TaskHandle;
import muster.client.os.ExitWatcher;
import muster.client.os.ProcessId;
import muster.client.os.Sweeper;
import muster.protocol.node.DriverInfo;

/** Runs a program of the host as it is, with no isolation and no limit on its resources. */
public final class RawExecDriver implements Driver {
    public static final String NAME = "raw_exec";

    private final boolean enabled;
    private final ExitWatcher exits;
    private final Sweeper sweeper;

    public RawExecDriver(boolean enabled, ExitWatcher exits, Sweeper sweeper) {
        this.enabled = enabled;
        this.exits = exits;
        this.sweeper = sweeper;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Isolation isolation() {
        return Isolation.NONE;
    }

    @Override
    public DriverInfo probe() {
        if (!enabled) {
            return new DriverInfo(false, false, "disabled; set enabled = true in plugin \"raw_exec\" { config { } }");
        }
        return Supervisor.missingTool()
                .map(problem -> new DriverInfo(true, false, problem))
                .orElse(new DriverInfo(true, true, "Healthy"));
    }

    @Override
    public TaskHandle start(Launch launch) throws IOException {
        RawExecConfig config = RawExecConfig.of(launch.config());
        Path folder = config.workDir().isEmpty() ? launch.taskFolder() : Path.of(config.workDir());
        if (!Files.isDirectory(folder)) {
            throw new IllegalArgumentException("work_dir " + folder + " is not a folder");
        }
        List<String> command =
                new ArrayList<>(List.of(locate(config.command(), launch).toString()));
        command.addAll(config.args());
        SortedMap<String, String> environment = new TreeMap<>(launch.environment());
        environment.keySet().removeIf(config::denies);
        Supervisor supervisor = new Supervisor(launch.run());
        ProcessId process = supervisor.start(launch, command, environment, folder, config.oomScoreAdjust());
        return new SupervisedTask(supervisor, process, true, exits, sweeper);
    }

    @Override
    public Optional<TaskHandle> recover(Run run) {
        Supervisor supervisor = new Supervisor(run);
        return supervisor.process().map(process -> {
            boolean alive = process.isAlive()
                    || supervisor.task().filter(ProcessId::isAlive).isPresent();
            return new SupervisedTask(supervisor, process, alive, exits, sweeper);
        });
    }

    /** Looks in the task's {@code local} folder, then in its own folder, then on its {@code PATH}. */
    private static Path locate(String command, Launch launch) throws IOException {
        Path task = launch.taskFolder();
        Stream<Path> searched = command.contains("/")
                ? Stream.empty()
                : Arrays.stream(launch.environment()
                                .getOrDefault("PATH", "/usr/bin:/bin")
                                .split(":", -1))
                        .map(task::resolve);
        Path file = Stream.concat(Stream.of(task.resolve("local"), task), searched)
                .map(folder -> folder.resolve(command))
                .filter(candidate -> Files.isRegularFile(candidate)
                        && (Files.isExecutable(candidate) || candidate.startsWith(task) || command.contains("/")))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "command \"" + command + "\" was not found in the task's folder or on the host"));
        // A file that was delivered into the task's folder arrives without permission to run.
        if (!Files.isExecutable(file)
                && !(file.toRealPath().startsWith(task.toRealPath())
                        && file.toFile().setExecutable(true, false))) {
            throw new IllegalArgumentException("command " + file + " is not executable");
        }
        return file;
    }
}
