package muster.client.servers;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How long ago a server last answered a heartbeat; null if none has since the agent started. */
public record Contact(Duration ttl, @Nullable Duration silence) {
    public boolean withinTtl() {
        return silence != null && silence.compareTo(ttl) < 0;
    }
}
