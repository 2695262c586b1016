package muster.protocol.allocation;

import org.jspecify.annotations.Nullable;

/**
 * What the servers want of an allocation.
 *
 * @param followUpEvaluation the delayed evaluation that will replace it
 * @param noShutdownDelay whether it stops without waiting for any {@code shutdown_delay}
 */
public record Desire(
        DesiredStatus status,
        String description,
        Transition transition,
        @Nullable String followUpEvaluation,
        @Nullable String preemptedBy,
        boolean noShutdownDelay) {
    public static final Desire RUN = new Desire(DesiredStatus.RUN, "", Transition.NONE, null, null, false);
}
