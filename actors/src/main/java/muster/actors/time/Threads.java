package muster.actors.time;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import muster.protocol.control.UnavailableException;

/** Named daemon threads, and pools whose queues are bounded. */
public final class Threads {
    private static final Duration IDLE = Duration.ofSeconds(30);

    private Threads() {}

    public static ThreadFactory named(String name) {
        return task -> {
            Thread thread = new Thread(task, "muster-" + name);
            thread.setDaemon(true);
            return thread;
        };
    }

    /** A pool that starts threads when needed, lets idle ones go, and rejects work past its queue's capacity. */
    public static ExecutorService pool(String name, int threads, int capacity) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads,
                threads,
                IDLE.toMillis(),
                TimeUnit.MILLISECONDS,
                new LinkedBlockingQueue<>(capacity),
                named(name),
                (task, executor) -> {
                    if (!executor.isShutdown()) {
                        throw new UnavailableException("too many requests are waiting for the server's " + name);
                    }
                });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
