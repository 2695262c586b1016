package muster.client.logs;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import muster.client.os.UnixUser;

/** Where a task's output goes, across all its restarts. */
public final class TaskLogs {
    private static final Path NOWHERE = Path.of("/dev/null");

    /** For a task whose {@code logs} block is disabled. */
    public static final TaskLogs DISCARDED = new TaskLogs(List.of(), () -> {});

    public record Rotation(int files, long fileBytes) {}

    private final List<LogPump> pumps;
    private final Runnable stopWatching;

    TaskLogs(List<LogPump> pumps, Runnable stopWatching) {
        this.pumps = pumps;
        this.stopWatching = stopWatching;
    }

    public Path stdout() {
        return pumps.isEmpty() ? NOWHERE : pumps.get(0).fifo();
    }

    public Path stderr() {
        return pumps.isEmpty() ? NOWHERE : pumps.get(1).fifo();
    }

    /** Lets a task that is not run as the agent's user reopen {@code /dev/stdout}. */
    public void handTo(UnixUser user) throws IOException {
        for (LogPump pump : pumps) {
            user.own(pump.fifo());
        }
    }

    /** For a task that has ended for good. Completes when all its output is in the log files. */
    public CompletableFuture<Void> drain() {
        stopWatching.run();
        return CompletableFuture.allOf(pumps.stream().map(LogPump::drain).toArray(CompletableFuture<?>[]::new));
    }

    /** For an agent that is leaving: the task's output keeps being collected. */
    public void release() {
        stopWatching.run();
        pumps.forEach(LogPump::release);
    }
}
