package muster.it.support;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;

/** Waits for what is bound to happen. The limit only ends a test that would hang; it is no measure of speed. */
public final class Patiently {
    private static final Duration LIMIT = Duration.ofMinutes(3);
    private static final long POLL_MILLIS = 100;

    private Patiently() {}

    /** Repeats the check until it gives something other than null or false. A check that throws is not done yet. */
    public static <T> T until(String what, Callable<T> check) {
        Instant giveUp = Instant.now().plus(LIMIT);
        Throwable last = null;
        while (Instant.now().isBefore(giveUp)) {
            try {
                T result = check.call();
                if (result != null && !result.equals(false)) {
                    return result;
                }
            } catch (Exception | AssertionError e) {
                last = e;
            }
            sleep(Duration.ofMillis(POLL_MILLIS));
        }
        throw new AssertionError("gave up waiting for " + what, last);
    }

    public static void sleep(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
