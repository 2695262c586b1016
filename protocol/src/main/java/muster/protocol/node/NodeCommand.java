package muster.protocol.node;

import static muster.protocol.entity.Refusal.Code.CONFLICT;
import static muster.protocol.entity.Refusal.Code.FORBIDDEN;
import static muster.protocol.entity.Refusal.Code.NOT_FOUND;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.entity.Circumstances;
import muster.protocol.entity.Command;
import muster.protocol.entity.Decision;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What can be asked of a node itself. */
public sealed interface NodeCommand extends Command<Node> {

    String nodeId();

    @Override
    default Class<Node> stateType() {
        return Node.class;
    }

    @Override
    default EntityId entity() {
        return Node.entity(nodeId());
    }

    /** A command for a node that must exist. */
    sealed interface OnExisting extends NodeCommand {
        Decision<Node> decide(Node node, Instant now);

        @Override
        default Decision<Node> decide(@Nullable Node state, Circumstances circumstances) {
            return state == null
                    ? Decision.refuse(NOT_FOUND, "node %s not found".formatted(nodeId()))
                    : decide(state, circumstances.now());
        }
    }

    @Variant(400)
    record Register(NodeInfo info, Bytes secretHash) implements NodeCommand {
        @Override
        public String nodeId() {
            return info.id();
        }

        @Override
        public Decision<Node> decide(@Nullable Node state, Circumstances circumstances) {
            if (state != null && !state.secretHash().equals(secretHash)) {
                return Decision.refuse(FORBIDDEN, "node %s is registered with another secret".formatted(nodeId()));
            }
            return state != null
                            && state.status() == NodeStatus.READY
                            && state.info().equals(info)
                    ? Decision.unchanged()
                    : Decision.emit(new NodeEvent.NodeRegistered(info, secretHash, circumstances.now()));
        }
    }

    /** The leader's verdict on a node that it has not heard. */
    @Variant(401)
    record DeclareSilent(String nodeId, NodeStatus status, Duration silence) implements OnExisting {
        @Override
        public Decision<Node> decide(Node node, Instant now) {
            return node.status() == status || node.status() == NodeStatus.DOWN
                    ? Decision.unchanged()
                    : Decision.emit(new NodeEvent.NodeFellSilent(status, silence, now));
        }
    }

    @Variant(402)
    record SetEligibility(String nodeId, boolean eligible) implements OnExisting {
        @Override
        public Decision<Node> decide(Node node, Instant now) {
            if (eligible && node.maintenance().drain() != null) {
                return Decision.refuse(CONFLICT, "a node cannot be made eligible while it drains");
            }
            return node.maintenance().eligible() == eligible
                    ? Decision.unchanged()
                    : Decision.emit(new NodeEvent.NodeEligibilityChanged(eligible, now));
        }
    }

    /** Starts a drain, or changes the one under way. */
    @Variant(403)
    record StartDrain(String nodeId, Duration deadline, boolean ignoreSystemJobs, SortedMap<String, String> meta)
            implements OnExisting {
        @Override
        public Decision<Node> decide(Node node, Instant now) {
            Drain earlier = node.maintenance().drain();
            Instant forceAt = deadline.isZero() ? null : now.plus(deadline.isNegative() ? Duration.ZERO : deadline);
            Drain drain = new Drain(earlier == null ? now : earlier.startedAt(), deadline, ignoreSystemJobs, forceAt);
            return Decision.emit(new NodeEvent.NodeDrainStarted(drain, meta, now));
        }
    }

    @Variant(404)
    record EndDrain(String nodeId, boolean complete, boolean markEligible, SortedMap<String, String> meta)
            implements OnExisting {
        @Override
        public Decision<Node> decide(Node node, Instant now) {
            Decision<Node> ended = node.maintenance().drain() == null
                    ? Decision.unchanged()
                    : Decision.emit(new NodeEvent.NodeDrainEnded(complete, now, meta));
            return markEligible && !node.maintenance().eligible()
                    ? ended.and(new NodeEvent.NodeEligibilityChanged(true, now))
                    : ended;
        }
    }

    /**
     * Forgets a node and its allocations.
     *
     * @param onlyIfDown whether a node that has come back, or still has live allocations, is spared
     */
    @Variant(405)
    record Remove(String nodeId, boolean onlyIfDown) implements OnExisting {
        @Override
        public Decision<Node> decide(Node node, Instant now) {
            if (onlyIfDown
                    && (node.status() != NodeStatus.DOWN
                            || node.allocations().values().stream().anyMatch(Allocation::isLive))) {
                return Decision.unchanged();
            }
            List<Event<Node>> events = new ArrayList<>();
            node.allocations().keySet().forEach(id -> events.add(new AllocationEvent.AllocationRemoved(id)));
            events.add(new NodeEvent.NodeRemoved());
            return Decision.emit(events);
        }
    }

    /** Declares a node down that has been disconnected since the given time, and that nothing waits for any more. */
    @Variant(420)
    record StopAwaiting(String nodeId, Instant since) implements OnExisting {
        @Override
        public Decision<Node> decide(Node node, Instant now) {
            return node.status() == NodeStatus.DISCONNECTED
                            && node.statusSince().equals(since)
                    ? Decision.emit(new NodeEvent.NodeFellSilent(NodeStatus.DOWN, Duration.between(since, now), now))
                    : Decision.unchanged();
        }
    }
}
