package muster.client.discovery.check;

import java.time.Duration;

/**
 * How often a test runs, and how many results in a row it takes to change the status.
 *
 * @param outputLimit the most bytes of output that are kept
 */
public record Cadence(
        Duration interval,
        Duration timeout,
        int successesBeforePassing,
        int failuresBeforeWarning,
        int failuresBeforeCritical,
        int outputLimit) {
    public static final int USUAL_OUTPUT_LIMIT = 4096;
    public static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(1);

    /** For a check that runs nothing. */
    public static final Cadence NONE = new Cadence(Duration.ZERO, Duration.ZERO, 0, 0, 0, USUAL_OUTPUT_LIMIT);
}
