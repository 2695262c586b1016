package muster.protocol.fold;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import muster.protocol.journal.Entry;
import muster.protocol.row.Row;
import muster.protocol.view.ClusterState;

/** One entry with the states on either side of it, and every row that it touched, derived ones included. */
public record Change(Entry entry, ClusterState before, ClusterState after, List<Row> rows) {

    public static Change of(ClusterState before, Entry entry) {
        Set<Row> rows = new LinkedHashSet<>();
        ClusterState after = Fold.apply(before, List.of(entry), rows::add);
        return new Change(entry, before, after, List.copyOf(rows));
    }
}
