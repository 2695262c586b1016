package muster.client.task;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import muster.client.os.Threads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one thread that owns all allocations and tasks, so they need no locks. It never waits: slow work goes to a few
 * workers, and its result comes back here.
 */
public final class Loop implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Loop.class);
    private static final int WORKERS = 4;
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration LONGEST_DELAY = Duration.ofDays(36500);

    public interface Timer {
        Timer NONE = () -> {};

        void cancel();
    }

    private final ScheduledThreadPoolExecutor thread =
            new ScheduledThreadPoolExecutor(1, Threads.named("tasks"), new ThreadPoolExecutor.DiscardPolicy());
    private final ExecutorService workers = Threads.queueing("worker", WORKERS);

    public Loop() {
        thread.setRemoveOnCancelPolicy(true);
    }

    public void run(Runnable action) {
        thread.execute(logged(action));
    }

    public Timer after(Duration delay, Runnable action) {
        long millis = Collections.min(List.of(delay, LONGEST_DELAY)).toMillis() + 1;
        Future<?> scheduled = thread.schedule(logged(action), millis, TimeUnit.MILLISECONDS);
        return () -> scheduled.cancel(false);
    }

    public Timer at(Instant time, Runnable action) {
        return after(Duration.between(Instant.now(), time), action);
    }

    /** Runs {@code then} on the loop once the stage completes, however it does. */
    public void when(CompletionStage<?> stage, Runnable then) {
        stage.whenComplete((result, failure) -> run(then));
    }

    /** Runs one of the two on the loop once the stage completes. */
    public <T> void when(CompletionStage<T> stage, Consumer<T> done, Consumer<Throwable> failed) {
        stage.whenComplete((result, failure) -> run(() -> {
            if (failure == null) {
                done.accept(result);
            } else {
                failed.accept(cause(failure));
            }
        }));
    }

    private static Throwable cause(Throwable failure) {
        Throwable inner = failure.getCause();
        return failure instanceof CompletionException && inner != null ? cause(inner) : failure;
    }

    public void offload(Runnable work) {
        if (!workers.isShutdown()) {
            workers.execute(logged(work));
        }
    }

    /** For other threads: waits for the answer, or rethrows what the question threw. */
    public <T> T ask(Supplier<T> question) {
        return await(CompletableFuture.supplyAsync(question, thread), PATIENCE);
    }

    /** For other threads. */
    public static <T> T await(CompletableFuture<T> result, Duration patience) {
        try {
            return result.get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(e.getCause());
        } catch (TimeoutException e) {
            throw new IllegalStateException("the client did not finish within " + patience.toSeconds() + " s", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("the agent is stopping", e);
        }
    }

    private static Runnable logged(Runnable action) {
        return () -> {
            try {
                action.run();
            } catch (RuntimeException e) {
                LOG.error("Unexpected failure in the client", e);
            }
        };
    }

    /** Lets work in progress finish, so that no task is half started when the next agent looks. */
    @Override
    public void close() {
        thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        try {
            for (ExecutorService pool : List.of(thread, workers)) {
                pool.shutdown();
                pool.awaitTermination(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
