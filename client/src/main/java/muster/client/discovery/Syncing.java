package muster.client.discovery;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import muster.client.servers.Errand;
import muster.client.servers.Line;

/**
 * Tells the servers something as a whole: at the start, whenever it has changed, and now and then regardless, which
 * repairs whatever was lost or removed there. Changes that come during a call are merged into the next.
 */
final class Syncing implements Errand.Task {
    private static final Duration REPAIR_INTERVAL = Duration.ofSeconds(30);

    interface Call {
        void make(Line line) throws IOException;
    }

    private final Call call;
    private long wanted = 1;
    private long reached;

    Syncing(Call call) {
        this.call = call;
    }

    synchronized void changed() {
        wanted++;
        notifyAll();
    }

    /** Waits until the servers have every change so far, but no longer than {@code patience}. */
    synchronized void awaitCaughtUp(Duration patience) {
        long target = wanted;
        try {
            waitUntil(() -> reached >= target, patience);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public synchronized void awaitTurn() throws InterruptedException {
        waitUntil(() -> wanted > reached, REPAIR_INTERVAL);
    }

    private synchronized void waitUntil(BooleanSupplier condition, Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }

    @Override
    public void run(Line line) throws IOException {
        long sent;
        synchronized (this) {
            sent = wanted;
        }
        call.make(line);
        synchronized (this) {
            reached = sent;
            notifyAll();
        }
    }
}
