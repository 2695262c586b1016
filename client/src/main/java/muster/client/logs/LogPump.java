package muster.client.logs;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import muster.client.os.ConfinedRoot;
import muster.client.os.ExitWatcher;
import muster.client.os.HeldFifo;
import muster.client.os.ProcessId;
import muster.client.os.Signal;
import muster.client.os.Spawn;
import muster.client.os.SystemFiles;
import muster.client.os.TaskReachable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries one stream of a task from a named pipe into numbered files, whether or not the agent is alive.
 *
 * <p>The copying is done by a detached {@code split}, which begins a new file in a private folder at the size limit.
 * The agent links each such file into the allocation's log folder, and removes the oldest. The pump ends by itself once
 * neither the task nor the agent holds the pipe.
 */
final class LogPump {
    private static final Logger LOG = LoggerFactory.getLogger(LogPump.class);
    private static final int DIGITS = 12;
    private static final Duration RESPAWN_DELAY = Duration.ofSeconds(1);
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(5);

    private final ExitWatcher exits;
    private final Path fifo;
    private final Path identity;
    private final LogFiles spool;
    private final LogFiles published;
    private final TaskLogs.Rotation rotation;
    private final HeldFifo held;
    private CompletableFuture<ProcessId> ended = new CompletableFuture<>();
    private @Nullable ProcessId process;
    private boolean released;

    LogPump(ExitWatcher exits, Path folder, String stream, LogFiles published, TaskLogs.Rotation rotation)
            throws IOException {
        this.exits = exits;
        this.published = published;
        this.rotation = rotation;
        fifo = folder.resolve(stream + ".fifo");
        identity = folder.resolve(stream + ".pump");
        spool = new LogFiles(folder, stream + ".");
        held = HeldFifo.at(fifo);
    }

    Path fifo() {
        return fifo;
    }

    /** Adopts the pump that an earlier agent started, or else starts one. */
    synchronized void start() throws IOException {
        ProcessId earlier = ProcessId.load(identity).filter(ProcessId::isAlive).orElse(null);
        process = earlier != null ? earlier : spawn();
        ended = exits.watch(process);
        // A pump ends early if the disk is full or someone kills it. Meanwhile the pipe holds what the task writes.
        var unused = ended.thenRun(this::respawnLater);
        publish();
    }

    private ProcessId spawn() throws IOException {
        Map.Entry<Long, Long> newest = spool.sizes().lastEntry();
        long number = newest == null ? 0 : newest.getKey() + (newest.getValue() > 0 ? 1 : 0);
        if (newest == null) {
            // Created here, so that the log exists before the task has written anything.
            Files.createFile(spooled(0));
        }
        ProcessId spawned = Spawn.detached(
                List.of(
                        SystemFiles.requiredTool("split"),
                        "--bytes=" + rotation.fileBytes(),
                        "--suffix-length=" + DIGITS,
                        "--numeric-suffixes=" + number,
                        "-",
                        spool.folder().resolve(spool.prefix()).toString()),
                List.of(),
                fifo);
        spawned.save(identity);
        return spawned;
    }

    private synchronized void respawnLater() {
        if (!released) {
            CompletableFuture.delayedExecutor(RESPAWN_DELAY.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(this::respawn);
        }
    }

    private synchronized void respawn() {
        if (released) {
            return;
        }
        try {
            LOG.warn("The log pump of {} ended; starting another", published.file(0));
            start();
        } catch (IOException e) {
            LOG.warn("Cannot write {}: {}", published.file(0), e.toString());
            respawnLater();
        }
    }

    /** Gives new files their public names, and removes those beyond the limit. */
    synchronized void publish() {
        Path folder = published.folder();
        try (ConfinedRoot.Held held = TaskReachable.folder(
                requireNonNull(folder.getParent()), folder.getFileName().toString())) {
            LogFiles names = new LogFiles(held.path(), published.prefix());
            NavigableSet<Long> numbers = spool.sizes().navigableKeySet();
            for (long number : numbers) {
                link(names.file(number), spooled(number));
                // The newest stays, since it tells the next pump where to go on.
                if (number < numbers.last()) {
                    Files.delete(spooled(number));
                }
            }
            if (!numbers.isEmpty()) {
                names.trim(numbers.last(), rotation);
            }
        } catch (IOException e) {
            LOG.warn("Cannot rotate {}: {}", published.file(0), e.toString());
        }
    }

    private Path spooled(long number) {
        String digits = Long.toString(number);
        return spool.folder().resolve(spool.prefix() + "0".repeat(Math.max(0, DIGITS - digits.length())) + digits);
    }

    /** Whatever a task has put under the name makes way. A folder with something in it cannot, and costs that file. */
    private static void link(Path name, Path file) throws IOException {
        if (Files.exists(name, LinkOption.NOFOLLOW_LINKS) && identity(name).equals(identity(file))) {
            return;
        }
        try {
            Files.deleteIfExists(name);
            Files.createLink(name, file);
        } catch (DirectoryNotEmptyException | FileAlreadyExistsException e) {
            LOG.warn("A task holds the name of log file {}", name.getFileName());
        }
    }

    private static Object identity(Path file) throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                .fileKey();
    }

    /** Lets go of the pipe. The pump runs on for as long as the task does. */
    synchronized void release() {
        released = true;
        held.close();
    }

    /** Completes when all that the task wrote is in the log files. */
    synchronized CompletableFuture<Void> drain() {
        if (process != null && !process.isAlive()) {
            respawn();
        }
        release();
        ProcessId pump = process;
        return ended.copy()
                .orTimeout(DRAIN_LIMIT.toMillis(), TimeUnit.MILLISECONDS)
                .handle((gone, timeout) -> timeout != null && pump != null && pump.send(Signal.SIGKILL))
                .thenRun(this::publish);
    }
}
