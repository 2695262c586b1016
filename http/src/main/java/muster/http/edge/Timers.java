package muster.http.edge;

import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs short tasks later. A cancelled task is forgotten at once, however far off it was. */
@FunctionalInterface
public interface Timers {
    /** Returns what cancels the task. */
    Runnable after(Duration delay, Runnable task);

    /** Timers on a thread of their own. */
    final class Threaded implements Timers, AutoCloseable {
        private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
                1, WorkPool.daemons("http-timer"), new ThreadPoolExecutor.DiscardPolicy());

        public Threaded() {
            thread.setRemoveOnCancelPolicy(true);
        }

        @Override
        public Runnable after(Duration delay, Runnable task) {
            ScheduledFuture<?> scheduled = thread.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
            return () -> scheduled.cancel(false);
        }

        @Override
        public void close() {
            thread.shutdownNow();
        }
    }
}
