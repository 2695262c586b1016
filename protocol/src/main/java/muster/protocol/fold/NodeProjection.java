package muster.protocol.fold;

import static java.util.Objects.requireNonNull;

import java.util.List;
import muster.protocol.entity.Event;
import muster.protocol.evaluation.Trigger;
import muster.protocol.node.Node;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import org.jspecify.annotations.Nullable;

/** Folds one event of a node entity into the view. */
final class NodeProjection {
    private NodeProjection() {}

    static boolean apply(Draft draft, String nodeId, Event<?> event, List<Row> rows) {
        Node before = draft.nodes.get(nodeId);
        Node after = (Node) event.evolveAny(before);
        draft.nodes.set(nodeId, after);
        for (Row row : rows) {
            if (row.table() == Table.ALLOCATION) {
                AllocationProjection.apply(
                        draft,
                        requireNonNull(before).allocations().get(row.key()),
                        requireNonNull(after).allocations().get(row.key()));
            } else {
                node(draft, row, before, after);
            }
        }
        return after != null;
    }

    private static void node(Draft draft, Row row, @Nullable Node before, @Nullable Node after) {
        draft.stamp(row, after != null);
        if (before == null || after == null) {
            draft.stamp(Table.NODE_ALLOCATIONS.row(row.key()), after != null);
            draft.stamp(Table.NODE_ORDERS.row(row.key()), after != null);
        }
        if (before == null || after == null || before.status() != after.status()) {
            CatalogProjection.clientChanged(
                    draft, requireNonNull(after != null ? after : before).info());
        }
        if (after == null) {
            return;
        }
        if (after.acceptsWork()
                && (before == null || !before.acceptsWork() || !before.info().equals(after.info()))) {
            draft.capacityIndex = draft.index;
            draft.everyNodeJobs.keySet().forEach(job -> draft.callAttention(job, Trigger.NODE_UPDATE, after.id()));
        }
        if (before != null && before.status() != after.status()) {
            after.allocations().values().stream()
                    .filter(allocation -> !allocation.clientStatus().isTerminal())
                    .map(allocation -> allocation.job().key())
                    .distinct()
                    .forEach(job -> draft.callAttention(job, Trigger.NODE_UPDATE, after.id()));
        }
    }
}
