package muster.client.driver.rawexec;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import muster.client.driver.ExecSession;
import muster.client.driver.TaskHandle;
import muster.client.os.ExitWatcher;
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
    /** If not, the numbers of the run's sessions may since have gone to strangers. */
    private final boolean seenAlive;

    private final CompletableFuture<Exit> exit;

    SupervisedTask(Supervisor supervisor, ProcessId process, boolean seenAlive, ExitWatcher exits, Sweeper sweeper) {
        this.supervisor = supervisor;
        this.process = process;
        this.seenAlive = seenAlive;
        exit = exits.watch(process)
                // A task whose supervisor was killed runs on, though its exit code will be unknown.
                .thenCompose(gone -> exits.watch(supervisor.task().orElse(gone)))
                .thenCompose(gone -> sweeper.killAll(family()))
                .thenApply(swept -> supervisor.exit());
    }

    private ProcessTable.Family family() {
        List<ProcessId> leaders =
                Stream.concat(Stream.of(process), supervisor.task().stream()).toList();
        return new ProcessTable.Family(seenAlive ? leaders : List.of(), supervisor.marker());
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
        // Descendants are listed while their parents live. The supervisor is spared, to record the exit.
        ProcessId task = awaitTask().orElse(process);
        ProcessTable.scan().members(family()).stream()
                .map(ProcessStat::id)
                .filter(member -> !member.equals(process))
                .forEach(member -> member.send(Signal.SIGKILL));
        task.send(Signal.SIGKILL);
    }

    /** For the first millisecond or so, the supervisor has not yet started the task. */
    private Optional<ProcessId> awaitTask() {
        for (int polls = 0; polls < START_POLLS && supervisor.task().isEmpty() && process.isAlive(); polls++) {
            if (!Threads.pause(START_POLL)) {
                break;
            }
        }
        return supervisor.task();
    }

    @Override
    public Signal defaultKillSignal() {
        return Signal.SIGINT;
    }

    @Override
    public Usage usage(ProcessTable processes) {
        return processes.members(family()).stream()
                .filter(member -> member.pid() != process.pid())
                .map(SupervisedTask::usageOf)
                .reduce(Usage.NONE, Usage::plus);
    }

    @Override
    public ExecSession exec(List<String> command, ExecSession.@Nullable Size terminal) throws IOException {
        throw new IOException("raw_exec cannot run a command inside a task");
    }

    private static Usage usageOf(ProcessStat member) {
        Map<String, String> status = SystemFiles.table("/proc/" + member.pid() + "/status", ':');
        return new Usage(
                SystemFiles.bytes(status, "VmRSS"),
                SystemFiles.bytes(status, "VmSwap"),
                TICK.multipliedBy(member.userTicks()),
                TICK.multipliedBy(member.systemTicks()));
    }
}
