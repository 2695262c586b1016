package muster.scheduler.reconcile;

import java.time.Instant;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.Transition;
import muster.protocol.evaluation.Trigger;
import muster.protocol.node.Node;
import muster.protocol.node.NodeStatus;
import muster.protocol.spec.policy.Disconnect;

/** Draws the consequences that hold for an allocation by itself: of its node's silence, and of requests to move it. */
record Triage(Situation situation, Needs needs) {

    /** For an allocation whose name is still wanted. Returns it as it will be. */
    Allocation examine(Allocation allocation) {
        if (allocation.clientStatus().isTerminal()) {
            return allocation;
        }
        Node node = situation.nodeOf(allocation);
        if (node.status() != NodeStatus.READY) {
            return needs.apply(
                    allocation,
                    isWaitedFor(allocation, node)
                            ? new AllocationEvent.AllocationDisconnected(allocation.id())
                            : new AllocationEvent.AllocationLost(allocation.id()));
        }
        return switch (allocation.desire().transition()) {
            case MIGRATE -> needs.stop(allocation, StopReason.MIGRATED);
            case REPLACE -> needs.stop(allocation, StopReason.STOPPED_BY_USER);
            case NONE, FORCE_RESCHEDULE -> allocation;
        };
    }

    /** For an allocation that is no longer wanted. One that has ended keeps the record of how. */
    void dismiss(Allocation allocation, StopReason reason) {
        if (allocation.clientStatus().isTerminal()) {
            return;
        }
        Allocation stopped = needs.stop(allocation, reason);
        if (situation.nodeOf(allocation).status() != NodeStatus.READY) {
            needs.apply(stopped, new AllocationEvent.AllocationLost(allocation.id()));
        }
    }

    private boolean isWaitedFor(Allocation allocation, Node node) {
        Disconnect disconnect = situation.groupOf(allocation).disconnect();
        if (disconnect == null || !allocation.isLive() || allocation.desire().transition() != Transition.NONE) {
            return false;
        }
        if (disconnect.lostAfter().isZero()) {
            return !disconnect.replace();
        }
        if (node.status() != NodeStatus.DISCONNECTED || allocation.clientStatus() == ClientStatus.PENDING) {
            return false;
        }
        // An allocation has one follow-up at a time, so the earlier of the two is waited for first.
        Instant lostAt = node.statusSince().plus(disconnect.lostAfter());
        Instant standInAt = situation.standInTime(allocation);
        return (standInAt != null
                        && standInAt.isBefore(lostAt)
                        && !situation.reached(standInAt, allocation, Trigger.NODE_UPDATE, needs))
                || !situation.reached(lostAt, allocation, Trigger.MAX_DISCONNECT_TIMEOUT, needs);
    }
}
