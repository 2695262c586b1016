package muster.actors.time;

import java.util.concurrent.atomic.AtomicLong;

/** Lets a lasting problem be logged when it begins and now and then, not at every retry. */
public final class Reminder {
    private static final long INTERVAL_MILLIS = 30_000;

    private final AtomicLong last = new AtomicLong(Ticker.NEVER);

    public boolean isDue(long now) {
        long previous = last.get();
        return now - previous >= INTERVAL_MILLIS && last.compareAndSet(previous, now);
    }

    /** Returns whether there was a problem. */
    public boolean clear() {
        return last.getAndSet(Ticker.NEVER) != Ticker.NEVER;
    }
}
