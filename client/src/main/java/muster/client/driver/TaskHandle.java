package muster.client.driver;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import muster.client.os.ProcessTable;
import muster.client.os.Signal;
import org.jspecify.annotations.Nullable;

/** One run of a task. */
public interface TaskHandle {
    /** Completes once the task and all its descendants are gone. */
    CompletableFuture<Exit> exit();

    /** False for a run that had already ended when it was found again. */
    boolean seenAlive();

    /** Empty unless its driver gave it a network of its own. Never blocks. */
    default Optional<TaskAddress> address() {
        return Optional.empty();
    }

    /** Sends to the task's first process. May block briefly. */
    void signal(Signal signal);

    /** Ends the task and all its descendants at once. May block briefly. */
    void kill();

    /** The signal that asks a task to stop when it names none. */
    Signal defaultKillSignal();

    /** What the task and its descendants hold now, and the time that they have spent so far. May block briefly. */
    Usage usage(ProcessTable processes);

    /**
     * Runs a command as the task runs: among its files, in its folder, network and limits, with its variables, as its
     * user. Blocks until it has started.
     *
     * @param terminal the size of the terminal to give it, or null for pipes
     */
    ExecSession exec(List<String> command, ExecSession.@Nullable Size terminal) throws IOException;

    /** {@code code} is 128 plus the signal if one ended the task, and -1 if the task vanished without a trace. */
    record Exit(int code, int signal, Instant time, boolean outOfMemory) {
        public Exit(int code, int signal, Instant time) {
            this(code, signal, time, false);
        }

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
