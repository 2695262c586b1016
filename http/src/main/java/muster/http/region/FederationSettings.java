package muster.http.region;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a server meets those of other regions.
 *
 * @param serf where it says who it is, over UDP; null for nowhere
 * @param retryJoin serf ports as {@code host} or {@code host:port}, each tried until it answers
 * @param retryMax how often, or 0 for no end
 */
public record FederationSettings(
        @Nullable InetSocketAddress serf, List<String> retryJoin, Duration retryInterval, int retryMax) {
    public static final FederationSettings NONE = new FederationSettings(null, List.of(), Duration.ofSeconds(30), 0);
}
