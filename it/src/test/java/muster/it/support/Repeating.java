package muster.it.support;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Runs a step in the background until closed. A step that throws fails the close. */
public final class Repeating implements AutoCloseable {
    private final CompletableFuture<Void> done;
    private volatile boolean closed;

    public Repeating(Duration pause, Runnable step) {
        done = CompletableFuture.runAsync(
                () -> {
                    while (!closed) {
                        step.run();
                        Patiently.sleep(pause);
                    }
                },
                task -> new Thread(task).start());
    }

    @Override
    public void close() {
        closed = true;
        done.join();
    }
}
