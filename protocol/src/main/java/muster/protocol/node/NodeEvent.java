package muster.protocol.node;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.Sensitive;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What happens to a node itself. */
public sealed interface NodeEvent extends Event<Node> {

    @Override
    default Class<Node> stateType() {
        return Node.class;
    }

    @Override
    default List<Row> touches(EntityId entity) {
        return List.of(Table.NODE.row(entity.key()));
    }

    /** A node joins, comes back, or describes itself anew. */
    @Variant(400)
    record NodeRegistered(NodeInfo info, @Sensitive Bytes secretHash, Instant at) implements NodeEvent {
        @Override
        public Node evolve(@Nullable Node state) {
            if (state == null) {
                return new Node(info, secretHash, NodeStatus.READY, at, Maintenance.NONE, List.of(), Occupancy.EMPTY)
                        .noting(at, "Cluster", "Node registered");
            }
            Node described = state.withInfo(info);
            return state.status() == NodeStatus.READY
                    ? described
                    : described.withStatus(NodeStatus.READY, at).noting(at, "Cluster", "Node re-registered");
        }

        @Override
        public String summary() {
            return "%s registered with %s".formatted(info.name(), info.usable().describe());
        }
    }

    @Variant(401)
    record NodeFellSilent(NodeStatus status, Duration silence, Instant at) implements NodeEvent {
        @Override
        public Node evolve(@Nullable Node state) {
            return requireNonNull(state).withStatus(status, at).noting(at, "Cluster", "Node heartbeat missed");
        }

        @Override
        public String summary() {
            return "%s: silent for %d s".formatted(status.label(), silence.toSeconds());
        }
    }

    @Variant(402)
    record NodeEligibilityChanged(boolean eligible, Instant at) implements NodeEvent {
        @Override
        public Node evolve(@Nullable Node state) {
            Node node = requireNonNull(state);
            Maintenance old = node.maintenance();
            return node.withMaintenance(new Maintenance(eligible, old.drain(), old.lastDrain()))
                    .noting(at, "Cluster", "Node " + summary());
        }

        @Override
        public String summary() {
            return "marked as %s for scheduling".formatted(eligible ? "eligible" : "ineligible");
        }
    }

    @Variant(403)
    record NodeDrainStarted(Drain drain, SortedMap<String, String> meta, Instant at) implements NodeEvent {
        @Override
        public Node evolve(@Nullable Node state) {
            DrainRecord record = new DrainRecord(DrainRecord.Status.DRAINING, drain.startedAt(), at, meta);
            return requireNonNull(state)
                    .withMaintenance(new Maintenance(false, drain, record))
                    .noting(at, "Drain", "Node drain strategy set");
        }

        @Override
        public String summary() {
            return drain.forceAt() == null ? "drain started" : "drain started, to be forced at " + drain.forceAt();
        }
    }

    @Variant(404)
    record NodeDrainEnded(boolean complete, Instant at, SortedMap<String, String> meta) implements NodeEvent {
        @Override
        public Node evolve(@Nullable Node state) {
            Node node = requireNonNull(state);
            DrainRecord started = requireNonNull(node.maintenance().lastDrain());
            DrainRecord.Status status = complete ? DrainRecord.Status.COMPLETE : DrainRecord.Status.CANCELED;
            DrainRecord ended =
                    new DrainRecord(status, started.startedAt(), at, meta.isEmpty() ? started.meta() : meta);
            return node.withMaintenance(new Maintenance(node.maintenance().eligible(), null, ended))
                    .noting(at, "Drain", "Node " + summary());
        }

        @Override
        public String summary() {
            return complete ? "drain complete" : "drain disabled";
        }
    }

    /** Follows the removal of all of the node's allocations. */
    @Variant(405)
    record NodeRemoved() implements NodeEvent {
        @Override
        public @Nullable Node evolve(@Nullable Node state) {
            if (!requireNonNull(state).allocations().isEmpty()) {
                throw new IllegalStateException("the node still has allocations");
            }
            return null;
        }

        @Override
        public String summary() {
            return "removed";
        }
    }
}
