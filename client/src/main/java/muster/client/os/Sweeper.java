package muster.client.os;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Kills whole process families. Those that wait at the same time share one scan of the process table. */
public final class Sweeper implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
    private static final Duration BETWEEN_SCANS = Duration.ofMillis(5);
    /** A process stuck in the kernel ignores SIGKILL for as long as it is stuck. */
    private static final int MOST_SCANS = 500;

    /** Lists the processes to kill, asking for the table only if it has no better way. */
    public interface Family {
        Collection<ProcessId> members(Supplier<ProcessTable> processes);
    }

    private record Sweep(Family family, int scans, CompletableFuture<Boolean> done) {}

    private final Queue<Sweep> waiting = new ConcurrentLinkedQueue<>();
    private final ExecutorService thread = Threads.queueing("sweeper", 1);

    /** Completes with whether every process is gone. */
    public CompletableFuture<Boolean> killAll(Family family) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        waiting.add(new Sweep(family, 0, done));
        thread.execute(this::run);
        return done;
    }

    private void run() {
        while (!waiting.isEmpty()) {
            List<Sweep> batch =
                    Stream.generate(waiting::poll).takeWhile(Objects::nonNull).toList();
            AtomicReference<@Nullable ProcessTable> scanned = new AtomicReference<>();
            Supplier<ProcessTable> table = () ->
                    requireNonNull(scanned.updateAndGet(earlier -> earlier != null ? earlier : ProcessTable.scan()));
            batch.forEach(sweep -> advance(sweep, sweep.family().members(table)));
            if (!waiting.isEmpty() && !Threads.pause(BETWEEN_SCANS)) {
                return;
            }
        }
    }

    private void advance(Sweep sweep, Collection<ProcessId> members) {
        if (members.isEmpty()) {
            sweep.done().complete(true);
        } else if (sweep.scans() == MOST_SCANS) {
            LOG.warn(
                    "Processes {} do not end on SIGKILL",
                    members.stream().map(ProcessId::pid).toList());
            sweep.done().complete(false);
        } else {
            members.forEach(member -> member.send(Signal.SIGKILL));
            waiting.add(new Sweep(sweep.family(), sweep.scans() + 1, sweep.done()));
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
