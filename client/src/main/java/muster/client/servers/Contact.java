package muster.client.servers;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How long ago a server last answered a heartbeat; null if none has since the agent started. */
public record Contact(Duration ttl, @Nullable Duration silence) {
    /** Empty if there is none. */
    public String problem() {
        return withinTtl() ? "" : "no server has answered within the heartbeat TTL";
    }

    public boolean withinTtl() {
        return silence != null && silence.compareTo(ttl) < 0;
    }
}
