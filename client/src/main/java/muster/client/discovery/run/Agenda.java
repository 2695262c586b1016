package muster.client.discovery.run;

import java.time.Duration;
import java.time.Instant;
import muster.client.task.Loop;

/** The clock and the threads that checks and handlers run by. */
public interface Agenda {
    Instant now();

    /** The action must not block. */
    Loop.Timer after(Duration delay, Runnable action);

    /** Runs work that may block for any time. */
    void offload(Runnable work);
}
