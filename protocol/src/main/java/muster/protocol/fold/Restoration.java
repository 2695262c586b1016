package muster.protocol.fold;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import java.util.stream.Stream;
import muster.protocol.entity.EntityId;
import muster.protocol.journal.Entry;
import muster.protocol.journal.Leadership;
import muster.protocol.journal.SnapshotRestored;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.settings.Settings;
import muster.protocol.view.ClusterState;
import muster.protocol.view.Ledger;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** Folds a {@link SnapshotRestored}. */
final class Restoration {
    private Restoration() {}

    /**
     * The snapshot's state, with every row changed by this entry, so that no index goes back and every reader wakes.
     * Every entity gets a mark that no live copy of it has, so each recovers before its next write.
     */
    static Draft apply(ClusterState present, Entry entry, SnapshotRestored restore, Consumer<Row> touched) {
        ClusterState snapshot = requireNonNull(restore.state(), "a restore's state must be loaded first");
        if (entry.index() != Math.max(present.index(), snapshot.index()) + 1) {
            throw new IllegalArgumentException("a restore cannot be entry %d".formatted(entry.index()));
        }
        Draft draft = new Draft(snapshot, touched);
        draft.index = entry.index();
        draft.time = entry.time();
        draft.capacityIndex = entry.index();
        draft.settings = snapshot.settings().movedInto(present.settings());
        for (Table table : Table.values()) {
            if (table == Table.ROOT_KEY) {
                draft.replaceStamps(table, present.stampsOf(table));
            } else {
                draft.replaceStamps(table, snapshot.stampsOf(table).allChangedAt(entry.index()));
                Stream.of(present, snapshot)
                        .forEach(state ->
                                state.stampsOf(table).rows().keySet().forEach(key -> touched.accept(table.row(key))));
            }
        }
        draft.ledger = new LedgerDraft(new Ledger(
                marks(present, snapshot, entry.mark()),
                present.ledger().outcomes(),
                present.ledger().leadership()));
        return draft;
    }

    private static PSortedMap<EntityId, Long> marks(ClusterState present, ClusterState snapshot, long mark) {
        PSortedMap<EntityId, Long> marks = TreePMap.singleton(Settings.ENTITY, mark);
        for (EntityId entity : snapshot.ledger().marks().keySet()) {
            marks = marks.plus(entity, mark);
        }
        return present.ledger().leadership() == null
                ? marks.minus(Leadership.ENTITY)
                : marks.plus(Leadership.ENTITY, present.ledger().markOf(Leadership.ENTITY));
    }
}
