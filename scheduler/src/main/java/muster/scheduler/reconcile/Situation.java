package muster.scheduler.reconcile;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Comparator;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.Transition;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.Trigger;
import muster.protocol.node.Node;
import muster.protocol.node.NodeStatus;
import muster.protocol.row.Stamp;
import muster.protocol.row.Table;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.policy.ReschedulePolicy;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/**
 * What every part of a reconciliation may know.
 *
 * @param evaluation the one that is being planned, if any is
 */
public record Situation(ClusterState state, @Nullable Evaluation evaluation, Instant now) {
    Node nodeOf(Allocation allocation) {
        return requireNonNull(state.node(allocation.nodeId()));
    }

    /** The group as the allocation's own version describes it. */
    GroupSpec groupOf(Allocation allocation) {
        return requireNonNull(state.versionOf(allocation).spec().group(allocation.group()));
    }

    /** Whether it is live and nothing about it calls for a replacement. */
    boolean isUndisturbed(Allocation allocation) {
        return allocation.isLive()
                && allocation.desire().transition() == Transition.NONE
                && nodeOf(allocation).status() == NodeStatus.READY;
    }

    Stamp stampOf(Allocation allocation) {
        return state.stamp(Table.ALLOCATION.row(allocation.id()));
    }

    Comparator<Allocation> byAge() {
        return Comparator.comparingLong(allocation -> stampOf(allocation).createIndex());
    }

    /** When a stand-in is due for an allocation whose node is disconnected, or null if it gets none. */
    @Nullable
    Instant standInTime(Allocation allocation) {
        GroupSpec group = groupOf(allocation);
        ReschedulePolicy policy = group.reschedulePolicy();
        if (policy == null || (group.disconnect() != null && !group.disconnect().replace())) {
            return null;
        }
        Backoff backoff = new Backoff(
                policy, allocation.placement().reschedules(), nodeOf(allocation).statusSince());
        return backoff.allowsAnother() ? backoff.failedAt().plus(backoff.delay()) : null;
    }

    /** Like {@link #reached}, for a time to which another part of the plan already sees. */
    boolean hasCome(Instant time, Allocation allocation, Trigger trigger) {
        return reached(time, allocation, trigger, new Needs());
    }

    /** Whether the time has come. If not, sees to it that an evaluation follows when it has. */
    boolean reached(Instant time, Allocation allocation, Trigger trigger, Needs needs) {
        String followUpId = allocation.desire().followUpEvaluation();
        Evaluation followUp = followUpId == null ? null : state.evaluation(followUpId);
        Instant promised = followUp == null || followUp.trigger() != trigger ? null : followUp.waitUntil();
        // An allocation fails once, but its node may fall silent again, which outdates the earlier follow-up.
        if (followUp != null && promised != null && (trigger == Trigger.ALLOC_RESCHEDULE || !promised.isBefore(time))) {
            // The leader, which released this evaluation, may have a clock ahead of ours.
            if (!now.isBefore(promised)
                    || (evaluation != null && evaluation.id().equals(followUpId))) {
                return true;
            }
            if (followUp.isOpen()) {
                return false;
            }
        }
        if (now.isBefore(time)) {
            needs.waits().add(new Needs.Wait(allocation, time, trigger));
        }
        return !now.isBefore(time);
    }
}
