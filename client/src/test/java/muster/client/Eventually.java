package muster.client;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;

/** Waits for real processes. The limit is generous because only a failing test reaches it. */
public final class Eventually {
    private static final Duration LIMIT = Duration.ofSeconds(30);

    public interface Check {
        void run() throws Exception;
    }

    private Eventually() {}

    public static void eventually(Check check) {
        Instant deadline = Instant.now().plus(LIMIT);
        while (true) {
            try {
                check.run();
                return;
            } catch (Exception | AssertionError e) {
                if (Instant.now().isAfter(deadline)) {
                    throw new AssertionError("not within " + LIMIT + ": " + e.getMessage(), e);
                }
                LockSupport.parkNanos(10_000_000);
            }
        }
    }
}
