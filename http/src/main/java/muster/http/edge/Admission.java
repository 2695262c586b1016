package muster.http.edge;

import java.net.InetAddress;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts one port's connections and parked requests against its limits. */
public final class Admission {
    private final Map<InetAddress, Integer> byClient = new HashMap<>();
    private Limits limits;
    private int connections;
    private int parked;

    public Admission(Limits limits) {
        this.limits = limits;
    }

    /** What is already admitted stays. */
    public synchronized void change(Limits changed) {
        limits = changed;
    }

    /** Why the connection is not admitted, or null if it is, and must later be given to {@link #disconnect}. */
    public synchronized @Nullable String connect(InetAddress client) {
        if (connections >= limits.connections()) {
            return "this server has its limit of %d connections".formatted(limits.connections());
        }
        int most = limits.connectionsPerClient();
        if (most > 0 && byClient.getOrDefault(client, 0) >= most) {
            return "your address has too many connections to this server: the limit is " + most;
        }
        connections++;
        byClient.merge(client, 1, Integer::sum);
        return null;
    }

    public synchronized void disconnect(InetAddress client) {
        connections--;
        byClient.computeIfPresent(client, (address, count) -> count == 1 ? null : count - 1);
    }

    synchronized void park() {
        if (parked >= limits.parked()) {
            throw ApiException.overloaded(
                    "this server holds its limit of %d blocking queries and streams".formatted(limits.parked()));
        }
        parked++;
    }

    synchronized void unpark() {
        parked--;
    }

    public synchronized int connections() {
        return connections;
    }

    public synchronized int parked() {
        return parked;
    }
}
