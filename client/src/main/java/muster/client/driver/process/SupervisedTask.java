package muster.client.driver.process;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import muster.client.cgroup.Cgroup;
import muster.client.driver.ExecSession;
import muster.client.driver.TaskHandle;
import muster.client.os.ExitWatcher;
import muster.client.os.Invocation;
import muster.client.os.ProcessId;
import muster.client.os.ProcessStat;
import muster.client.os.ProcessTable;
import muster.client.os.Signal;
import muster.client.os.Sweeper;
import muster.client.os.SystemFiles;
import muster.client.os.Threads;
import org.jspecify.annotations.Nullable;

/** A task under a {@link Supervisor}, whether this agent started it or an earlier one did. */
final class SupervisedTask implements TaskHandle {
    private static final Duration TICK = Duration.ofMillis(10);
    private static final Duration START_POLL = Duration.ofMillis(2);
    private static final int START_POLLS = 2500;

    private final Supervisor supervisor;
    private final ProcessId process;
    private final @Nullable Enclosure enclosure;
    private final @Nullable Cgroup cgroup;
    /** If not, the numbers of the run's sessions may since have gone to strangers. */
    private final boolean seenAlive;

    private final ExitWatcher exits;
    private final Set<ProcessSession> sessions = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<Exit> exit;

    SupervisedTask(
            Supervisor supervisor,
            ProcessId process,
            @Nullable Enclosure enclosure,
            boolean seenAlive,
            ExitWatcher exits,
            Sweeper sweeper) {
        this.supervisor = supervisor;
        this.process = process;
        this.enclosure = enclosure;
        this.seenAlive = seenAlive;
        this.exits = exits;
        cgroup = enclosure == null ? null : enclosure.cgroup();
        exit = exits.watch(process)
                // A task whose supervisor was killed runs on, though its exit code will be unknown.
                .thenCompose(gone -> exits.watch(supervisor.task().orElse(gone)))
                .thenCompose(gone -> sweeper.killAll(this::condemned))
                .thenApply(swept -> {
                    Processes.release(enclosure);
                    // A machine that shuts down signals every process, so such an exit says nothing about the task.
                    return process.boot().equals(ProcessId.THIS_BOOT) ? supervisor.exit() : Exit.vanished();
                });
    }

    /** All that must end with the task. The supervisor is spared, to record the exit. */
    private List<ProcessId> condemned(Supplier<ProcessTable> processes) {
        sessions.forEach(ProcessSession::kill);
        if (cgroup == null) {
            return members(processes.get()).map(ProcessStat::id).toList();
        }
        cgroup.killAtOnce();
        return cgroup.members().stream()
                .flatMap(pid -> ProcessStat.of(pid).stream())
                .map(ProcessStat::id)
                .toList();
    }

    private Stream<ProcessStat> members(ProcessTable processes) {
        List<ProcessId> leaders =
                Stream.concat(Stream.of(process), supervisor.task().stream()).toList();
        return processes.members(new ProcessTable.Family(seenAlive ? leaders : List.of(), supervisor.marker())).stream()
                .filter(member -> !member.id().equals(process));
    }

    @Override
    public CompletableFuture<Exit> exit() {
        return exit;
    }

    @Override
    public boolean seenAlive() {
        return seenAlive;
    }

    @Override
    public void signal(Signal signal) {
        awaitTask().ifPresent(task -> task.send(signal));
    }

    @Override
    public void kill() {
        // Descendants are listed while their parents live.
        ProcessId task = awaitTask().orElse(process);
        condemned(ProcessTable::scan).forEach(member -> member.send(Signal.SIGKILL));
        task.send(Signal.SIGKILL);
    }

    /** For its first milliseconds the task is still the chain of programs that launches it, which ignores signals. */
    private Optional<ProcessId> awaitTask() {
        for (int polls = 0; polls < START_POLLS && process.isAlive() && isLaunching(); polls++) {
            if (!Threads.pause(START_POLL)) {
                break;
            }
        }
        return supervisor.task();
    }

    private boolean isLaunching() {
        return supervisor
                .task()
                .map(task -> {
                    // It is empty while one program replaces another.
                    String line =
                            SystemFiles.read("/proc/" + task.pid() + "/cmdline").orElse("");
                    return line.contains(Invocation.LAUNCHING) || (line.isEmpty() && task.isAlive());
                })
                .orElse(true);
    }

    @Override
    public Signal defaultKillSignal() {
        return Signal.SIGINT;
    }

    @Override
    public Usage usage(ProcessTable processes) {
        if (cgroup == null) {
            return members(processes).map(SupervisedTask::usageOf).reduce(Usage.NONE, Usage::plus);
        }
        Cgroup.Usage counted = cgroup.usage();
        return new Usage(counted.residentBytes(), counted.swapBytes(), counted.userTime(), counted.systemTime());
    }

    private static Usage usageOf(ProcessStat member) {
        Map<String, String> status = SystemFiles.table("/proc/" + member.pid() + "/status", ':');
        return new Usage(
                SystemFiles.bytes(status, "VmRSS"),
                SystemFiles.bytes(status, "VmSwap"),
                TICK.multipliedBy(member.userTicks()),
                TICK.multipliedBy(member.systemTicks()));
    }

    @Override
    public ExecSession exec(List<String> command, ExecSession.@Nullable Size terminal) throws IOException {
        awaitTask();
        String variables =
                SystemFiles.read("/proc/" + process.pid() + "/environ").orElse("");
        if (enclosure == null || variables.isEmpty() || !process.isAlive()) {
            throw new IOException("the task has ended, or its supervisor has");
        }
        ProcessSession session =
                ProcessSession.open(enclosure, process, List.of(variables.split("\0", 0)), command, terminal, exits);
        sessions.add(session);
        var unused = session.exit().thenRun(() -> sessions.remove(session));
        return session;
    }
}
