package muster.client.task;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import muster.client.allocation.AllocationFolder;
import muster.client.allocation.AllocationSite;
import muster.client.driver.Driver;
import muster.client.driver.Isolation;
import muster.client.driver.Launch;
import muster.client.driver.Run;
import muster.client.driver.TaskHandle;
import muster.client.driver.TaskNetwork;
import muster.client.logs.TaskLogs;
import muster.client.os.Folders;
import muster.client.os.Signal;
import muster.client.os.UnixUser;
import muster.client.task.hook.Steps;
import muster.client.task.hook.TaskContext;
import muster.client.task.hook.TaskFiles;
import muster.client.task.hook.TaskHook;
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

/** One task's places on this node: its folders, its logs, its hooks and its runs. What may block runs in its own lane. */
final class TaskSite {
    private static final Logger LOG = LoggerFactory.getLogger(TaskSite.class);
    private static final long MIB = 1024 * 1024;
    private static final CompletableFuture<Boolean> DONE = CompletableFuture.completedFuture(true);

    private final Host host;
    private final AllocationSite allocation;
    private final AllocationFolder folder;
    private final String name;
    private final Lane lane;
    private final TaskContext context;
    private volatile Work work;
    private volatile @Nullable UnixUser user;
    /** Null until they are first needed, and again once they are closed. */
    private volatile @Nullable List<TaskHook> hooks;

    private @Nullable TaskLogs logs;

    TaskSite(Host host, AllocationSite allocation, Work work, String name, TaskRunner runner) {
        this.host = host;
        this.allocation = allocation;
        this.work = work;
        this.name = name;
        folder = allocation.folder();
        lane = new Lane(host.loop());
        context = new HookContext(host.loop(), runner, this);
    }

    Work work() {
        return work;
    }

    TaskSpec spec() {
        return requireNonNull(work.group().task(name));
    }

    AllocationFolder folder() {
        return folder;
    }

    @Nullable
    UnixUser user() {
        return user;
    }

    String token() {
        return requireNonNullElse(hooks, List.<TaskHook>of()).stream()
                .map(TaskHook::token)
                .filter(token -> !token.isEmpty())
                .findFirst()
                .orElse("");
    }

    Path hookState() {
        return allocation.hookState(name);
    }

    private Isolation isolation() {
        // An unknown driver fails the task at its launch, but its services are resolved before then.
        return host.drivers().all().stream()
                .filter(driver -> driver.name().equals(spec().driver()))
                .map(Driver::isolation)
                .findFirst()
                .orElse(Isolation.NONE);
    }

    TaskEnvironment environment(boolean hostPaths) {
        return environment(hostPaths, null);
    }

    TaskEnvironment environment(boolean hostPaths, @Nullable TaskHook before) {
        return environment(work, hostPaths, before);
    }

    TaskEnvironment environment(Work version, boolean hostPaths, @Nullable TaskHook before) {
        SortedMap<String, String> given =
                new TreeMap<>(isolation().inheritsEnvironment() ? host.inherited() : Map.of());
        UnixUser owner = user;
        if (owner != null) {
            given.putAll(Map.of("HOME", owner.home(), "USER", owner.name(), "LOGNAME", owner.name()));
        }
        given.putAll(allocation.environment());
        TaskEnvironment environment = new TaskEnvironment(
                version,
                requireNonNull(version.group().task(name)),
                hostPaths || isolation().seesHostPaths() ? folder : null,
                host.node().get(),
                host.region(),
                given);
        requireNonNullElse(hooks, List.<TaskHook>of()).stream()
                .takeWhile(hook -> !hook.equals(before))
                .forEach(hook -> environment.override(hook.environment()));
        return environment;
    }

    /** Builds all that the task needs, and refuses a task that this node could run only in part. It can be cancelled. */
    CompletableFuture<Boolean> prepare(Work latest, boolean neverStarted) {
        return Steps.inOrder(
                List.of(
                        () -> accept(latest),
                        allocation::prepared,
                        allocation::mended,
                        () -> build(neverStarted),
                        () -> Steps.inOrder(
                                openHooks().stream()
                                        .<Steps.Step>map(hook -> hook::prepare)
                                        .toList(),
                                lane)),
                lane);
    }

    private CompletableFuture<?> accept(Work latest) throws IOException {
        work = latest;
        refuseUnsupported(latest);
        if (!spec().killSignal().isEmpty()) {
            Signal.named(spec().killSignal());
        }
        user = findUser();
        return DONE;
    }

    private CompletableFuture<?> build(boolean neverStarted) throws IOException {
        UnixUser owner = user;
        folder.build(
                name,
                owner,
                isolation() == Isolation.IMAGE,
                Math.max(1, spec().resources().secretsMb()));
        if (neverStarted) {
            writePayload(work, spec());
        }
        TaskLogs opened = openLogs(spec());
        if (owner != null) {
            opened.handTo(owner);
        }
        return DONE;
    }

    private List<TaskHook> openHooks() throws IOException {
        List<TaskHook> open = hooks;
        if (open == null) {
            open = host.hooks().task().stream()
                    .flatMap(factory -> factory.forTask(context).stream())
                    .toList();
            hooks = open;
        }
        if (!open.isEmpty()) {
            Folders.create(hookState(), Folders.PRIVATE);
        }
        return open;
    }

    /** Starts a run of a task that is prepared. */
    CompletableFuture<TaskHandle> start(int run) {
        return DONE.thenComposeAsync(
                ready -> {
                    try {
                        return host.drivers().usable(spec().driver()).start(describe(run));
                    } catch (IOException e) {
                        return CompletableFuture.failedFuture(e);
                    }
                },
                lane);
    }

    private Launch describe(int run) throws IOException {
        TaskSpec task = spec();
        TaskEnvironment environment = environment(false);
        TaskLogs opened = openLogs(task);
        Folders.delete(run(run - 1).folder());
        Launch launch = new Launch(
                run(run),
                new Launch.Subject(host.node().get(), work.allocation(), work.job(), task),
                environment.interpolate(task.config()),
                environment.variables(),
                user,
                folder.task(name),
                folder.shared(),
                opened.stdout(),
                opened.stderr(),
                List.of(),
                TaskNetwork.HOST);
        launch = allocation.adjust(task, launch);
        for (TaskHook hook : openHooks()) {
            launch = hook.adjust(launch);
        }
        return launch;
    }

    /** Finds the run that an earlier agent launched, and resumes collecting its logs. */
    CompletableFuture<Optional<TaskHandle>> recover(int run) {
        return inLane(() -> {
            Optional<TaskHandle> found = host.drivers().named(spec().driver()).recover(run(run));
            if (found.isPresent()) {
                try {
                    openLogs(spec());
                } catch (IOException e) {
                    LOG.warn("Logs of task {} in {} are not rotated: {}", name, folder.root(), e.toString());
                }
            }
            if (found.filter(TaskHandle::seenAlive).isPresent()) {
                restoreHooks();
            }
            return found;
        });
    }

    /** The task runs on even if a hook cannot be restored. */
    private void restoreHooks() {
        var unused = allocation.prepared();
        try {
            user = findUser();
            for (TaskHook hook : openHooks()) {
                hook.restore();
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("Task {} in {} is not fully restored: {}", name, folder.root(), e.toString());
        }
    }

    /** For a task that has ended for good. Completes when all its output is in the log files. */
    CompletableFuture<Void> close() {
        return inLane(() -> {
                    closeHooks();
                    TaskLogs open = requireNonNullElse(logs, TaskLogs.DISCARDED);
                    logs = null;
                    return open;
                })
                .thenComposeAsync(TaskLogs::drain, lane);
    }

    /** For an agent that is leaving. */
    void leave() {
        lane.execute(this::closeHooks);
    }

    private void closeHooks() {
        List<TaskHook> open = requireNonNullElse(hooks, List.of());
        hooks = null;
        for (TaskHook hook : open) {
            try {
                hook.close();
            } catch (RuntimeException e) {
                LOG.error("Cannot close a hook of task {} in {}", name, folder.root(), e);
            }
        }
    }

    private <T> CompletableFuture<T> inLane(Callable<T> action) {
        CompletableFuture<T> result = new CompletableFuture<>();
        lane.execute(() -> {
            try {
                result.complete(action.call());
            } catch (Exception e) {
                result.completeExceptionally(e);
            }
        });
        return result;
    }

    /** Servers refuse such a job themselves, unless they are of a later release. */
    private static void refuseUnsupported(Work work) {
        List<Problem> problems = UnsupportedFeatures.of(work.job().with(JobSpec::groups, List.of(work.group())));
        if (!problems.isEmpty()) {
            throw new IllegalArgumentException(
                    problems.stream().map(Problem::message).distinct().collect(Collectors.joining("; ")));
        }
    }

    private Run run(int number) {
        return Run.in(allocation.runs(), work.allocation().id(), name + "." + number);
    }

    private @Nullable UnixUser findUser() throws IOException {
        return host.drivers().named(spec().driver()).account(spec().user());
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

    private void writePayload(Work work, TaskSpec task) throws IOException {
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
        new TaskFiles(context).replace(file, lineage.payload().toArray(), TaskFiles.USUAL_MODE, null, null);
    }
}
