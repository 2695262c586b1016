package muster.scheduler.reconcile;

import java.util.List;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.RescheduleAttempt;
import org.jspecify.annotations.Nullable;

/**
 * What a new allocation takes over from.
 *
 * @param stopReason set if {@code previous} is to stop, which it does only once its successor has a place
 */
public record Succession(
        @Nullable Allocation previous, @Nullable StopReason stopReason, List<RescheduleAttempt> reschedules) {
    public static final Succession NONE = new Succession(null, null, List.of());

    static Succession after(Allocation previous) {
        return new Succession(previous, null, List.of());
    }

    static Succession stopping(Allocation previous, StopReason reason) {
        return new Succession(previous, reason, List.of());
    }

    /** The allocation that gives up its claim for the new one, if one does. */
    public @Nullable Allocation displaced() {
        return previous != null && stopReason != null && previous.isLive() ? previous : null;
    }
}
