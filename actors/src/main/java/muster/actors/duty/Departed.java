package muster.actors.duty;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import muster.protocol.agent.DeclareWatches;
import muster.protocol.catalog.CatalogCommand;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.entity.Command;
import muster.protocol.row.Ranges;
import muster.protocol.row.Row;
import muster.protocol.row.Stamp;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;
import muster.protocol.watch.WatchCommand;

/** An agent that has fallen silent. If it stays away, it leaves the catalog, and its watches go with it. */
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
    public List<Command<?>> review(Pass pass, Instant listeningSince) {
        if (pass.now().isBefore(verdict(pass.state()).modifyTime().plus(KEPT))) {
            return List.of();
        }
        List<Command<?>> watches =
                Ranges.startingWith(pass.state().watches(), DeclareWatches.NAME_PREFIX).keySet().stream()
                        .filter(name -> DeclareWatches.agentOf(name)
                                .map(CatalogNode::keyOf)
                                .equals(Optional.of(nodeKey)))
                        .<Command<?>>map(WatchCommand.Delete::new)
                        .toList();
        // The node goes last, since it is what brings the leader back here.
        return watches.isEmpty() ? List.of(new CatalogCommand.Deregister(nodeKey, "", "")) : watches;
    }

    @Override
    public long cause(ClusterState state) {
        return verdict(state).modifyIndex();
    }

    private Stamp verdict(ClusterState state) {
        return state.stamp(Table.CATALOG_CHECK.row(nodeKey + LIVENESS_SUFFIX));
    }
}
