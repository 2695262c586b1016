package muster.client.task;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import muster.client.allocation.AllocationFolder;
import muster.client.driver.Launch;
import muster.client.driver.Run;
import muster.client.driver.TaskHandle;
import muster.client.logs.TaskLogs;
import muster.client.os.Folders;
import muster.client.os.Signal;
import muster.client.os.UnixUser;
import muster.protocol.job.Lineage;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.check.Problem;
import muster.protocol.spec.check.UnsupportedFeatures;
import muster.protocol.spec.task.DispatchPayload;
import muster.protocol.spec.task.LogConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One task's places on this node: its folders, its logs and its runs. Every method but {@link #drainLogs} may block, so
 * they are called on workers, one at a time.
 */
final class TaskSite {
    private static final Logger LOG = LoggerFactory.getLogger(TaskSite.class);
    private static final long MIB = 1024 * 1024;

    private final Host host;
    private final AllocationFolder folder;
    private final Path runs;
    private volatile @Nullable TaskLogs logs;

    /** @param runs the folder that holds the runs of all the allocation's tasks */
    TaskSite(Host host, AllocationFolder folder, Path runs) {
        this.host = host;
        this.folder = folder;
        this.runs = runs;
    }

    /** Builds all that the task needs, and refuses a task that this node could run only in part. */
    Launch prepare(Work work, TaskSpec task, int run, boolean neverStarted) throws IOException {
        refuseUnsupported(work);
        if (!task.killSignal().isEmpty()) {
            Signal.named(task.killSignal());
        }
        TaskEnvironment environment =
                new TaskEnvironment(work, task, folder, host.node().get(), host.region(), host.inherited());
        UnixUser user = task.user().isEmpty() ? null : user(task.user());
        folder.build(task.name(), user);
        if (neverStarted) {
            writePayload(work, task, user);
        }
        TaskLogs opened = openLogs(task);
        SortedMap<String, String> variables = new TreeMap<>(environment.variables());
        if (user != null) {
            opened.handTo(user);
            Map.of("HOME", user.home(), "USER", user.name(), "LOGNAME", user.name())
                    .forEach((name, value) ->
                            variables.put(name, task.env().containsKey(name) ? variables.get(name) : value));
        }
        Folders.delete(run(work, task, run - 1).folder());
        return new Launch(
                run(work, task, run),
                environment.interpolate(task.config()),
                variables,
                user,
                folder.task(task.name()),
                opened.stdout(),
                opened.stderr());
    }

    /** Resumes collecting the logs of a task that an earlier agent launched, and finds that run. */
    Optional<TaskHandle> recover(Work work, TaskSpec task, int run) throws IOException {
        Optional<TaskHandle> found = host.drivers().named(task.driver()).recover(run(work, task, run));
        if (found.isPresent()) {
            try {
                openLogs(task);
            } catch (IOException e) {
                LOG.warn("Logs of task {} in {} are not rotated: {}", task.name(), folder.root(), e.toString());
            }
        }
        return found;
    }

    CompletableFuture<Void> drainLogs() {
        TaskLogs open = requireNonNullElse(logs, TaskLogs.DISCARDED);
        logs = null;
        return open.drain();
    }

    /** Servers refuse such a job themselves, unless they are of a later release. */
    private static void refuseUnsupported(Work work) {
        List<Problem> problems = UnsupportedFeatures.of(work.job().with(JobSpec::groups, List.of(work.group())));
        if (!problems.isEmpty()) {
            throw new IllegalArgumentException(
                    problems.stream().map(Problem::message).distinct().collect(Collectors.joining("; ")));
        }
    }

    private Run run(Work work, TaskSpec task, int number) {
        return Run.in(runs, work.allocation().id(), task.name() + "." + number);
    }

    private static UnixUser user(String name) throws IOException {
        UnixUser user = UnixUser.named(name);
        if (!user.isAgent() && !UnixUser.agentIsRoot()) {
            throw new IOException("user = \"" + name + "\" needs a client that runs as root");
        }
        return user;
    }

    private TaskLogs openLogs(TaskSpec task) throws IOException {
        TaskLogs open = logs;
        if (open == null) {
            LogConfig config = task.logConfig();
            TaskLogs.Rotation rotation = new TaskLogs.Rotation(config.maxFiles(), config.maxFileSizeMb() * MIB);
            open = config.disabled()
                    ? TaskLogs.DISCARDED
                    : host.logs().open(task.name(), folder.agentFolder().resolve(task.name()), folder.logs(), rotation);
            logs = open;
        }
        return open;
    }

    private void writePayload(Work work, TaskSpec task, @Nullable UnixUser user) throws IOException {
        DispatchPayload wanted = task.dispatchPayload();
        Lineage lineage = work.version().lineage();
        if (wanted == null
                || wanted.file().isEmpty()
                || lineage == null
                || lineage.payload().size() == 0) {
            return;
        }
        Path file = folder.local(task.name()).resolve("./" + wanted.file()).normalize();
        if (!file.startsWith(folder.task(task.name()))) {
            throw new IOException("dispatch_payload file \"" + wanted.file() + "\" is outside the task's folder");
        }
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.deleteIfExists(file);
        Files.write(file, lineage.payload().toArray(), StandardOpenOption.CREATE_NEW);
        if (user != null) {
            user.own(file);
        }
    }
}
