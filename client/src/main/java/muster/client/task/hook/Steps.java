package muster.client.task.hook;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Runs steps one after another, each of which may end later than its call. */
public final class Steps {
    @FunctionalInterface
    public interface Step {
        CompletableFuture<?> run() throws IOException;
    }

    private final Iterator<Step> remaining;
    private final Executor workers;
    private final CompletableFuture<Boolean> done = new CompletableFuture<>();

    private Steps(List<Step> steps, Executor workers) {
        remaining = steps.iterator();
        this.workers = workers;
    }

    /** The first failure ends the sequence. Cancelling the result cancels the step that is waiting. */
    public static CompletableFuture<Boolean> inOrder(List<Step> steps, Executor workers) {
        Steps sequence = new Steps(steps, workers);
        sequence.proceed();
        return sequence.done;
    }

    private void proceed() {
        if (remaining.hasNext()) {
            workers.execute(this::next);
        } else {
            done.complete(true);
        }
    }

    private void next() {
        if (done.isDone()) {
            return;
        }
        try {
            CompletableFuture<?> step = remaining.next().run();
            var unusedCancelling = done.whenComplete((result, failure) -> step.cancel(false));
            var unused = step.whenComplete((result, failure) -> {
                if (failure == null) {
                    proceed();
                } else {
                    done.completeExceptionally(failure);
                }
            });
        } catch (IOException | RuntimeException e) {
            done.completeExceptionally(e);
        }
    }
}
