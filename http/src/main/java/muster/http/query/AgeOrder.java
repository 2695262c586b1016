package muster.http.query;

import java.util.Map;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import muster.http.query.Listing.Position;
import muster.protocol.fold.ViewUpdate;
import muster.protocol.row.Row;
import muster.protocol.row.Stamp;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

/**
 * Tables' rows in the order of their creation, so that a page costs the same however long its list is. A table is put in
 * order when it is first paged, and from then on only its changes are. The view itself is spared that memory and work.
 */
public final class AgeOrder {
    /** An order that nobody has used while this many rows changed is given up. */
    static final int MOST_ROWS_BEHIND = 100_000;

    private final Map<Table, Trail> trails = new ConcurrentHashMap<>();

    private record Step(long from, long to, Set<Row> rows) {}

    void changed(ViewUpdate update) {
        Step step = new Step(update.before().index(), update.after().index(), update.rows());
        trails.values().removeIf(trail -> update.replacesAll() || !trail.note(step));
    }

    /** Null for a state that the order has passed, or of which it has yet to hear. */
    @Nullable
    NavigableSet<Position> of(ClusterState state, Table table) {
        return trails.computeIfAbsent(table, Trail::new).orderIn(state);
    }

    /** One table's order at some index, and the steps of the view since. */
    private static final class Trail {
        private final Table table;
        private final Queue<Step> steps = new ConcurrentLinkedQueue<>();
        private final AtomicInteger rowsBehind = new AtomicInteger();
        private volatile long heardThrough;
        private long index = -1;
        private PSortedMap<String, Stamp> rows = TreePMap.empty();
        private TreePSet<Position> order = TreePSet.empty();

        Trail(Table table) {
            this.table = table;
        }

        /** Takes no lock, since the view's thread must not wait for a table to be sorted. */
        boolean note(Step step) {
            steps.add(step);
            heardThrough = step.to();
            return rowsBehind.addAndGet(step.rows().size() + 1) <= MOST_ROWS_BEHIND;
        }

        synchronized @Nullable NavigableSet<Position> orderIn(ClusterState state) {
            if (index >= 0 && state.index() != index && (state.index() < index || heardThrough < state.index())) {
                return null;
            }
            PSortedMap<String, Stamp> now = state.stampsOf(table).rows();
            Step oldest = steps.peek();
            if (index < 0 || (state.index() > index && (oldest == null || oldest.from() > index))) {
                NavigableSet<Position> sorted = new TreeSet<>();
                now.forEach((key, stamp) -> sorted.add(new Position(stamp.createIndex(), key)));
                order = TreePSet.fromSortedSet(sorted);
            } else {
                steps.stream()
                        .takeWhile(step -> step.from() < state.index())
                        .flatMap(step -> step.rows().stream())
                        .filter(row -> row.table() == table)
                        .forEach(row -> move(row.key(), rows.get(row.key()), now.get(row.key())));
            }
            rows = now;
            index = state.index();
            for (Step step = steps.peek(); step != null && step.to() <= index; step = steps.peek()) {
                rowsBehind.addAndGet(-steps.remove().rows().size() - 1);
            }
            return order;
        }

        private void move(String key, @Nullable Stamp before, @Nullable Stamp after) {
            if (before != null && (after == null || after.createIndex() != before.createIndex())) {
                order = order.minus(new Position(before.createIndex(), key));
            }
            if (after != null) {
                order = order.plus(new Position(after.createIndex(), key));
            }
        }
    }
}
