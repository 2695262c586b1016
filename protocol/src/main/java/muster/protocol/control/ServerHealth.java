package muster.protocol.control;

import java.time.Duration;
import java.time.Instant;

/**
 * One server as the leader sees it.
 *
 * @param silence how long ago the leader last heard from it
 * @param index the last entry in its view
 * @param problem why it could not take over now, or empty if it could
 * @param since when this leader first saw it as healthy or as unhealthy as it is
 */
public record ServerHealth(
        ServerInfo server, boolean alive, Duration silence, long index, String problem, Instant since) {
    /** After this, the leader takes a server for lost. */
    public static final Duration LONGEST_SILENCE = Duration.ofMillis(2500);

    public boolean isHealthy() {
        return problem.isEmpty();
    }
}
