package muster.http.edge;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A fixed number of threads for parsing and encoding, so that the threads that move bytes are never busy for long. */
public final class WorkPool implements Executor, AutoCloseable {
    private static final int MOST_WAITING = 16_384;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

    private final ThreadPoolExecutor threads;

    public WorkPool(String name, int size) {
        threads = new ThreadPoolExecutor(
                size,
                size,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(),
                daemons(name),
                new ThreadPoolExecutor.DiscardPolicy());
        threads.allowCoreThreadTimeOut(true);
    }

    public static ThreadFactory daemons(String name) {
        AtomicInteger count = new AtomicInteger();
        return task -> {
            Thread thread = new Thread(task, name + "-" + count.incrementAndGet());
            thread.setDaemon(true);
            return thread;
        };
    }

    /** Work for a new request, which is refused if the pool is far behind. */
    public <T> CompletableFuture<T> submit(Supplier<T> work) {
        requireRoom();
        return CompletableFuture.supplyAsync(work, this);
    }

    public void requireRoom() {
        BlockingQueue<Runnable> queue = threads.getQueue();
        if (queue.size() >= MOST_WAITING
                || (queue.peek() instanceof Task oldest
                        && System.nanoTime() - oldest.queuedAt() > LONGEST_WAIT.toNanos())) {
            throw ApiException.overloaded("this server has more requests than it can work on");
        }
    }

    /** Work for what was admitted earlier. It is never refused: the limits on admission bound it. */
    @Override
    public void execute(Runnable work) {
        threads.execute(new Task(work, System.nanoTime()));
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private record Task(Runnable work, long queuedAt) implements Runnable {
        @Override
        public void run() {
            work.run();
        }
    }
}
