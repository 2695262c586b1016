package muster.cli.api;

import java.time.Duration;
import java.util.function.Supplier;
import muster.cli.terminal.CommandFailure;

/** Lets a command that follows something outlast a server's restart or a failover. */
public final class Patience {
    private static final Duration LIMIT = Duration.ofSeconds(60);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final int LONGEST_PAUSE_FACTOR = 10;

    private Patience() {}

    /** Repeats a read while it fails in a way that may pass, for up to a minute. */
    public static <T> T retrying(Supplier<T> read) {
        long start = System.nanoTime();
        for (int attempt = 1; ; attempt++) {
            try {
                return read.get();
            } catch (ApiFailure e) {
                if (!e.mayPass() || System.nanoTime() - start > LIMIT.toNanos()) {
                    throw e;
                }
                pause(FIRST_PAUSE.multipliedBy(Math.min(attempt, LONGEST_PAUSE_FACTOR)));
            }
        }
    }

    public static void pause(Duration duration) {
        try {
            Thread.sleep(duration.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandFailure("interrupted", e);
        }
    }
}
