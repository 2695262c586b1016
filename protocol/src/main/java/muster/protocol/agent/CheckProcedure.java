package muster.protocol.agent;

import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import muster.protocol.text.Durations;
import org.pcollections.TreePMap;

/**
 * How a check is to be carried out, as the catalog tells others. An agent gives only its timing, since its targets and
 * headers may hold credentials. Whoever registers a check through the catalog may give it all, for a monitor to read.
 *
 * @param tcp like {@code udp} and {@code grpc}, an address or empty
 */
public record CheckProcedure(
        Duration interval,
        Duration timeout,
        Duration deregisterAfter,
        Http http,
        String tcp,
        String udp,
        String grpc,
        String tlsServerName,
        boolean tlsSkipVerify) {
    public static final CheckProcedure UNKNOWN = timed(Duration.ZERO, Duration.ZERO);

    /** Without a URL, the check is of another kind. */
    public record Http(String url, String method, SortedMap<String, List<String>> headers, String body) {}

    public static CheckProcedure timed(Duration interval, Duration timeout) {
        return new CheckProcedure(
                interval, timeout, Duration.ZERO, new Http("", "", TreePMap.empty(), ""), "", "", "", "", false);
    }

    /** Empty for a check that runs nothing, as is {@link #timeoutText}. */
    public String intervalText() {
        return interval.isZero() ? "" : Durations.format(interval);
    }

    public String timeoutText() {
        return interval.isZero() ? "" : Durations.format(timeout);
    }
}
