package muster.actors;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How long a node may be silent.
 *
 * @param failoverTtl how long every node gets after a change of leader; null for the normal TTL plus grace
 * @param maxPerSecond the TTL grows so that the nodes together need not send more heartbeats than this
 */
public record HeartbeatSettings(
        Duration minTtl, Duration grace, @Nullable Duration failoverTtl, double maxPerSecond) {
    public static final HeartbeatSettings DEFAULT =
            new HeartbeatSettings(Duration.ofSeconds(10), Duration.ofSeconds(10), null, 50);

    public Duration ttl(int nodes) {
        return Duration.ofMillis(Math.max(minTtl.toMillis(), (long) (1000 * nodes / maxPerSecond)));
    }

    public Duration deadline(int nodes) {
        return ttl(nodes).plus(grace);
    }

    /** Never shorter than the normal deadline, or a change of leader could evict a healthy node. */
    public Duration failoverDeadline(int nodes) {
        Duration normal = deadline(nodes);
        return failoverTtl != null && failoverTtl.compareTo(normal) > 0 ? failoverTtl : normal;
    }
}
