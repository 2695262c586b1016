package muster.protocol.variable;

import java.time.Duration;
import muster.protocol.schema.Sensitive;

/**
 * The exclusive right to change a variable, which its holder must keep renewing.
 *
 * @param id the holder's proof
 * @param delay how long a lock that has lapsed still keeps others out, so that its holder can notice and stop
 * @param lapsed whether it went unrenewed
 */
public record Lock(@Sensitive String id, Duration ttl, Duration delay, boolean lapsed) {

    /** How long it lasts without a renewal. Nomad's clients count on twice the TTL. */
    public Duration patience() {
        return ttl.multipliedBy(2);
    }

    @Override
    public String toString() {
        return "Lock[ttl=" + ttl + ", delay=" + delay + ", lapsed=" + lapsed + "]";
    }
}
