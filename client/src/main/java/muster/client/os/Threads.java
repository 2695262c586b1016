package muster.client.os;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The agent's threads are daemons with small stacks, and pools shrink to nothing when idle. */
public final class Threads {
    private static final long STACK_BYTES = 512 * 1024;
    private static final Duration IDLE = Duration.ofSeconds(20);

    private Threads() {}

    public static ThreadFactory named(String name) {
        return body -> {
            Thread thread = new Thread(null, body, "client-" + name, STACK_BYTES);
            thread.setDaemon(true);
            return thread;
        };
    }

    public static Thread start(String name, Runnable body) {
        Thread thread = named(name).newThread(body);
        thread.start();
        return thread;
    }

    /** Queues what it cannot run at once. For work whose amount is bounded by the number of tasks. */
    public static ExecutorService queueing(String name, int threads) {
        ThreadPoolExecutor pool = pool(name, threads, threads, new LinkedBlockingQueue<>());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Rejects what it cannot run at once. For work that others ask for. */
    public static ExecutorService rejecting(String name, int threads) {
        return pool(name, 0, threads, new SynchronousQueue<>());
    }

    private static ThreadPoolExecutor pool(String name, int core, int most, BlockingQueue<Runnable> queue) {
        return new ThreadPoolExecutor(core, most, IDLE.toSeconds(), TimeUnit.SECONDS, queue, named(name));
    }

    /** Returns false if the thread was interrupted instead. */
    public static boolean pause(Duration time) {
        try {
            TimeUnit.NANOSECONDS.sleep(time.toNanos());
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
