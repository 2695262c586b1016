package muster.actors.time;

import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** The two clocks of a server. Timers use the steady one, so that setting the wall clock decides nothing. */
public interface Ticker {
    Ticker SYSTEM = new Ticker() {
        @Override
        public Instant wall() {
            return Instant.now();
        }

        @Override
        public long millis() {
            return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
        }
    };

    /** A steady time before any other, from which differences do not overflow. */
    long NEVER = Long.MIN_VALUE / 2;

    Instant wall();

    /** Steady time, from an arbitrary origin. */
    long millis();
}
