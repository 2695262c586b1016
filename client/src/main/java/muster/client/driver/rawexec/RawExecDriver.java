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
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muster.client.driver.Driver;
import muster.client.driver.Isolation;
import muster.client.driver.Launch;
import muster.client.driver.Run;
import muster.client.driver.TaskHandle;
import muster.client.driver.process.ProcessPolicy;
import muster.client.driver.process.Processes;
import muster.client.os.Invocation;
import muster.client.os.Namespaces;
import muster.client.os.ProcessId;
import muster.client.os.UnixUser;
import muster.protocol.spec.driver.ConfigBlock;
import muster.protocol.spec.driver.DriverSchemas;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a program of the host among the host's files and processes. Where there are cgroups, they limit it. */
public final class RawExecDriver implements Driver {
    private static final Logger LOG = LoggerFactory.getLogger(RawExecDriver.class);

    /** The denied variables are withheld from every task. A name may hold {@code *}. */
    public record Settings(boolean enabled, ProcessPolicy policy, List<String> deniedVariables) {}

    private final Settings settings;
    private final Processes processes;

    public RawExecDriver(Settings settings, Processes processes) {
        this.settings = settings;
        this.processes = processes;
    }

    @Override
    public String name() {
        return "raw_exec";
    }

    @Override
    public Isolation isolation() {
        return Isolation.NONE;
    }

    @Override
    public Finding probe() {
        if (!settings.enabled()) {
            return Finding.off("disabled; set enabled = true in plugin \"raw_exec\" { config { } }");
        }
        Processes.Support support = processes.support();
        if (!support.missingTool().isEmpty()) {
            return Finding.off(support.missingTool());
        }
        if (support.cgroups() == null) {
            LOG.info("Driver raw_exec does not limit memory or CPU: {}", support.whyNoCgroups());
        }
        return Finding.healthy(support.attributes());
    }

    @Override
    public @Nullable UnixUser account(String asked) throws IOException {
        if (!asked.isEmpty()) {
            return settings.policy().account(asked);
        }
        settings.policy().checkIds(UnixUser.agentUid(), List.of(UnixUser.agentGid()));
        return null;
    }

    @Override
    public CompletableFuture<TaskHandle> start(Launch launch) throws IOException {
        ConfigBlock config = DriverSchemas.RAW_EXEC.read(launch.config());
        Path folder = Path.of(config.text("work_dir", launch.taskFolder().toString()));
        if (!Files.isDirectory(folder)) {
            throw new IllegalArgumentException("work_dir " + folder + " is not a folder");
        }
        List<String> command =
                new ArrayList<>(List.of(locate(config.text("command"), launch).toString()));
        command.addAll(config.texts("args"));
        SortedMap<String, String> environment = new TreeMap<>(launch.environment());
        Stream.concat(settings.deniedVariables().stream(), config.texts("denied_envvars").stream())
                .map(denied -> Pattern.compile(Pattern.quote(denied).replace("*", "\\E.*\\Q")))
                .forEach(denied -> environment.keySet().removeIf(denied.asMatchPredicate()));
        Path network = launch.network().namespace();
        Processes.Plan plan = new Processes.Plan(
                Invocation.envAs(launch.user()),
                command,
                environment,
                folder,
                network == null ? List.of() : List.of(Namespaces.Kind.NETWORK),
                config.number("oom_score_adj"));
        ProcessId supervisor = network == null
                ? processes.start(launch, plan)
                : Namespaces.apart(thread -> {
                    thread.enter(Namespaces.Kind.NETWORK, network);
                    return processes.start(launch, plan);
                });
        return CompletableFuture.completedFuture(processes.supervise(launch.run(), supervisor));
    }

    @Override
    public Optional<TaskHandle> recover(Run run) {
        return processes.recover(run);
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
