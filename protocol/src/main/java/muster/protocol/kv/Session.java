package muster.protocol.kv;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A holder of locks. It ends when it is destroyed, when its TTL runs out, or when its node or one of its checks fails.
 *
 * @param node the catalog node that it is tied to
 * @param ttl zero for none
 * @param ttlText the TTL as its creator wrote it, which clients expect back
 * @param lockDelay for how long nobody may acquire its keys once it has ended
 */
public record Session(
        String id,
        String name,
        String node,
        List<String> nodeChecks,
        List<String> serviceChecks,
        Duration ttl,
        String ttlText,
        Duration lockDelay,
        Behavior behavior) {

    /** What becomes of a session's keys when it ends. */
    public enum Behavior {
        RELEASE,
        DELETE;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public List<String> checks() {
        return Stream.concat(nodeChecks.stream(), serviceChecks.stream()).toList();
    }

    /** How long it lives without a renewal. Consul's clients count on twice the TTL. */
    public Duration patience() {
        return ttl.multipliedBy(2);
    }
}
