package muster.actors.duty;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import muster.protocol.catalog.CatalogCommand;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.entity.Command;
import muster.protocol.row.Row;
import muster.protocol.row.Stamp;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;

/** An agent that has fallen silent. If it stays away, it leaves the catalog. */
record Departed(String nodeKey) implements Subject {
    static final Duration KEPT = Duration.ofDays(3);

    private static final String LIVENESS_SUFFIX = Row.compound("", CatalogNode.LIVENESS_CHECK);

    static List<Subject> affectedBy(Row check) {
        String key = check.key();
        return key.endsWith(LIVENESS_SUFFIX)
                ? List.of(new Departed(key.substring(0, key.length() - LIVENESS_SUFFIX.length())))
                : List.of();
    }

    @Override
    public String actor() {
        return "gc";
    }

    @Override
    public boolean isActive(ClusterState state) {
        CatalogNode node = state.catalog().entities().get(nodeKey);
        return node != null
                && node.membership().agent()
                && !requireNonNull(state.catalog().node(nodeKey)).isAlive();
    }

    @Override
    public List<Command<?>> review(ClusterState state, Instant now, Instant listeningSince) {
        return now.isBefore(verdict(state).modifyTime().plus(KEPT))
                ? List.of()
                : List.of(new CatalogCommand.Deregister(nodeKey, "", ""));
    }

    @Override
    public long cause(ClusterState state) {
        return verdict(state).modifyIndex();
    }

    private Stamp verdict(ClusterState state) {
        return state.stamp(Table.CATALOG_CHECK.row(nodeKey + LIVENESS_SUFFIX));
    }
}
