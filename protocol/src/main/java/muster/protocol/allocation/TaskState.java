package muster.protocol.allocation;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How one task of an allocation is doing.
 *
 * @param events the latest few, oldest first
 */
public record TaskState(
        Phase phase,
        boolean failed,
        int restarts,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        @Nullable Instant lastRestart,
        List<TaskEvent> events) {

    public enum Phase {
        PENDING,
        RUNNING,
        DEAD;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
