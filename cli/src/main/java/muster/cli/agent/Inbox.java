package muster.cli.agent;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import muster.cli.terminal.CommandFailure;
import org.jspecify.annotations.Nullable;

/** What the world asks of a running agent. Requests merge, so a storm of signals queues nothing. */
final class Inbox {
    private boolean reload;
    private CompletableFuture<Optional<String>> nextOutcome = new CompletableFuture<>();
    private boolean stop;
    private @Nullable String failure;

    enum Request {
        NONE,
        RELOAD,
        STOP
    }

    synchronized void reload() {
        reload = true;
        notifyAll();
    }

    /** For a caller that waits to hear why the reload was refused, if it was. */
    synchronized CompletableFuture<Optional<String>> reloadAndTell() {
        reload();
        return nextOutcome;
    }

    /** Taken before the files are read, so that nobody hears of a reload that began before they asked. */
    synchronized CompletableFuture<Optional<String>> takeListeners() {
        CompletableFuture<Optional<String>> listeners = nextOutcome;
        nextOutcome = new CompletableFuture<>();
        return listeners;
    }

    synchronized void stop() {
        stop = true;
        notifyAll();
    }

    synchronized void fail(String why) {
        failure = why;
        notifyAll();
    }

    /** Waits up to {@code limit} for a request, and throws {@link CommandFailure} if the agent cannot go on. */
    synchronized Request next(Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        try {
            while (!stop && !reload && failure == null && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Request.STOP;
        }
        if (stop) {
            return Request.STOP;
        }
        if (failure != null) {
            throw new CommandFailure(failure);
        }
        Request request = reload ? Request.RELOAD : Request.NONE;
        reload = false;
        return request;
    }
}
