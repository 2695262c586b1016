package muster.protocol.catalog;

import muster.protocol.agent.CheckStatus;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;

/** A catalog node as it is read: with the services of its allocations, and the check of its agent's liveness. */
public record ListedNode(
        NodeIdentity identity, PSortedMap<String, LocalService> services, PSortedMap<String, LocalCheck> checks) {

    public String key() {
        return CatalogNode.keyOf(identity.name());
    }

    public Row row() {
        return Table.CATALOG_NODE.row(key());
    }

    public Row rowOf(LocalService service) {
        return Table.CATALOG_SERVICE.row(Row.compound(key(), service.id()));
    }

    public Row rowOf(LocalCheck check) {
        return Table.CATALOG_CHECK.row(Row.compound(key(), check.id()));
    }

    /** Null for a node that runs no agent. */
    public @Nullable LocalCheck liveness() {
        return checks.get(CatalogNode.LIVENESS_CHECK);
    }

    public boolean isAlive() {
        LocalCheck liveness = liveness();
        return liveness != null && liveness.status() != CheckStatus.CRITICAL;
    }
}
