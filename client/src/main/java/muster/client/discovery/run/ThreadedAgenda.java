package muster.client.discovery.run;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import muster.client.os.Threads;
import muster.client.task.Loop;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The real clock. Only a few pieces of work run at once, so that a burst does not become a crowd of threads; but a piece
 * that lingers gives up its place, so that stuck ones hold nothing back. Each check, watch and task hook has at most one
 * piece here, which bounds the queue.
 */
public final class ThreadedAgenda implements Agenda, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ThreadedAgenda.class);
    private static final int PLACES = 8;
    private static final Duration LINGERING = Duration.ofMillis(100);

    private final ScheduledThreadPoolExecutor clock =
            new ScheduledThreadPoolExecutor(1, Threads.named("agenda"), new ThreadPoolExecutor.DiscardPolicy());
    private final ExecutorService workers = Threads.rejecting("probe", Integer.MAX_VALUE);
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private int placesTaken;

    public ThreadedAgenda() {
        clock.setRemoveOnCancelPolicy(true);
    }

    @Override
    public Instant now() {
        return Instant.now();
    }

    @Override
    public Loop.Timer after(Duration delay, Runnable action) {
        Future<?> scheduled = clock.schedule(() -> guarded(action), delay.toMillis(), TimeUnit.MILLISECONDS);
        return () -> scheduled.cancel(false);
    }

    @Override
    public synchronized void offload(Runnable work) {
        waiting.add(work);
        admit();
    }

    private synchronized void admit() {
        while (placesTaken < PLACES && !waiting.isEmpty() && !workers.isShutdown()) {
            placesTaken++;
            Runnable work = waiting.remove();
            workers.execute(() -> runInPlace(work));
        }
    }

    private void runInPlace(Runnable work) {
        AtomicBoolean held = new AtomicBoolean(true);
        Runnable vacate = () -> {
            if (held.getAndSet(false)) {
                vacate();
            }
        };
        Loop.Timer timer = after(LINGERING, vacate);
        guarded(work);
        timer.cancel();
        vacate.run();
    }

    private synchronized void vacate() {
        placesTaken--;
        admit();
    }

    private static void guarded(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            LOG.error("Unexpected failure in a check or a watch", e);
        }
    }

    @Override
    public synchronized void close() {
        clock.shutdownNow();
        workers.shutdownNow();
    }
}
