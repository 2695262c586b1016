package muster.protocol.fold;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import muster.protocol.journal.Entry;
import muster.protocol.journal.SnapshotRestored;
import muster.protocol.row.Row;
import muster.protocol.view.ClusterState;

/**
 * One step of a server's view.
 *
 * @param entries those after {@code before} up to {@code after}
 * @param rows every row that they touched, derived ones included
 */
public record ViewUpdate(ClusterState before, ClusterState after, List<Entry> entries, Set<Row> rows) {

    public static ViewUpdate of(ClusterState before, List<Entry> entries) {
        Set<Row> rows = new LinkedHashSet<>();
        ClusterState after = Fold.apply(before, entries, rows::add);
        return new ViewUpdate(before, after, entries, Collections.unmodifiableSet(rows));
    }

    /** Whether {@code entries} has one for each index. After a restore, or a jump to a checkpoint, it may not. */
    public boolean isConsecutive() {
        return entries.size() == after.index() - before.index();
    }

    /** Whether anything may have changed: the view has loaded a checkpoint, or a snapshot was restored. */
    public boolean replacesAll() {
        return entries.isEmpty() || entries.get(0).event() instanceof SnapshotRestored;
    }

    /** The step entry by entry. It folds them again, so ask once and share the answer. */
    public List<Change> changes() {
        List<Change> changes = new ArrayList<>(entries.size());
        ClusterState state = before;
        for (Entry entry : entries) {
            Change change = Change.of(state, entry);
            changes.add(change);
            state = change.after();
        }
        return changes;
    }
}
