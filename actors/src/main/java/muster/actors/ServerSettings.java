package muster.actors;

import java.time.Duration;
import muster.persistence.cassandra.JournalSettings;
import muster.persistence.history.Archivist;
import muster.protocol.control.ServerInfo;
import muster.protocol.tls.Tls;

/**
 * How one server runs.
 *
 * @param bindHost the address on which it listens for other servers, who dial the host in {@code self}
 * @param workers how many evaluations it plans at the same instant; with none it takes no evaluations
 * @param retention how long the journal keeps its entries
 */
public record ServerSettings(
        ServerInfo self,
        String bindHost,
        JournalSettings journal,
        HeartbeatSettings heartbeats,
        GcSettings gc,
        int workers,
        Duration retention,
        Tls tls,
        KeySettings keys) {

    public ServerSettings {
        if (retention.compareTo(Archivist.SHORTEST_RETENTION) < 0) {
            throw new IllegalArgumentException("the journal's retention must be at least one hour");
        }
    }
}
