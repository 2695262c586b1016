package muster.client.driver;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import muster.client.os.ProcessTable;
import muster.client.os.Signal;

/** One run of a task. */
public interface TaskHandle {
    /** Completes once the task and all its descendants are gone. */
    CompletableFuture<Exit> exit();

    /** False for a run that had already ended when it was found again. */
    boolean seenAlive();

    /** Sends to the task's first process. May block briefly. */
    void signal(Signal signal);

    /** Ends the task and all its descendants at once. May block briefly. */
    void kill();

    /** The signal that asks a task to stop when it names none. */
    Signal defaultKillSignal();

    Usage usage(ProcessTable processes);

    /** {@code code} is 128 plus the signal if one ended the task, and -1 if the task vanished without a trace. */
    record Exit(int code, int signal, Instant time) {
        public static Exit vanished() {
            return new Exit(-1, 0, Instant.now());
        }

        public boolean known() {
            return code >= 0;
        }
    }

    record Usage(long residentBytes, long swapBytes, Duration userTime, Duration systemTime) {
        public static final Usage NONE = new Usage(0, 0, Duration.ZERO, Duration.ZERO);

        public Usage plus(Usage other) {
            return new Usage(
                    residentBytes + other.residentBytes,
                    swapBytes + other.swapBytes,
                    userTime.plus(other.userTime),
                    systemTime.plus(other.systemTime));
        }
    }
}
