package muster.client.task;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Runs its work on the loop's workers, one piece at a time and in order. */
public final class Lane implements Executor {
    private final Loop loop;
    private CompletableFuture<Boolean> last = CompletableFuture.completedFuture(true);

    public Lane(Loop loop) {
        this.loop = loop;
    }

    @Override
    public synchronized void execute(Runnable work) {
        CompletableFuture<Boolean> previous = last;
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        last = done;
        var unused = previous.thenRun(() -> loop.offload(() -> {
            try {
                work.run();
            } finally {
                done.complete(true);
            }
        }));
    }
}
