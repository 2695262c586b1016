package muster.scheduler.reconcile;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.TaskState;
import muster.protocol.evaluation.PlacementMetrics;
import muster.protocol.job.VersionRef;
import muster.protocol.spec.policy.Disconnect;
import org.jspecify.annotations.Nullable;

/**
 * The allocations that have had one name in a group.
 *
 * @param holder the one that is live and within reach
 * @param others those that have ended or whose nodes are disconnected
 */
record Slot(int index, @Nullable Allocation holder, List<Allocation> others) {

    /**
     * Leaves at most one holder. There are more after a promotion, a reconnection, or a plan that was applied in part.
     */
    static Slot settle(int index, List<Allocation> allocations, VersionRef wanted, Situation situation, Needs needs) {
        Allocation holder = null;
        List<Allocation> others = new ArrayList<>(0);
        for (Allocation allocation : allocations) {
            if (!allocation.isLive() || allocation.clientStatus() == ClientStatus.UNKNOWN) {
                others.add(allocation);
            } else if (holder == null) {
                holder = allocation;
            } else {
                boolean better = preference(allocation, situation).compare(allocation, holder) > 0;
                Allocation loser = better ? holder : allocation;
                holder = better ? allocation : holder;
                boolean superseded =
                        holder.version().equals(wanted) && !loser.version().equals(wanted);
                needs.stop(loser, superseded ? StopReason.UPDATED : StopReason.SURPLUS);
            }
        }
        others.stream().filter(Allocation::isLive).forEach(needs.staying()::add);
        if (holder != null) {
            needs.staying().add(holder);
        }
        return new Slot(index, holder, others);
    }

    /** The allocation whose end left the slot empty, unless the slot itself was given up then. Those that only ever ran beside a holder do not count. */
    @Nullable
    Allocation lastOccupant(Situation situation) {
        return others.stream()
                .filter(other -> !StopReason.SURPLUS.ended(other) && !StopReason.CANARY_ABANDONED.ended(other))
                .max(situation.byAge())
                .filter(last -> !StopReason.NOT_NEEDED.ended(last))
                .orElse(null);
    }

    /** The greater allocation stays. */
    private static Comparator<Allocation> preference(Allocation either, Situation situation) {
        Disconnect disconnect = situation.groupOf(either).disconnect();
        Comparator<Allocation> newer = situation.byAge();
        Comparator<Allocation> strategy = switch (disconnect == null
                ? Disconnect.Reconcile.KEEP_REPLACEMENT
                : disconnect.reconcile()) {
            case KEEP_REPLACEMENT -> newer;
            case KEEP_ORIGINAL -> newer.reversed();
            case BEST_SCORE -> Comparator.comparingDouble(Slot::score).thenComparing(newer.reversed());
            case LONGEST_RUNNING ->
                Comparator.comparing(Slot::runningSince).thenComparing(newer).reversed();
        };
        return Comparator.<Allocation>comparingInt(
                        allocation -> allocation.version().number())
                .thenComparing(strategy);
    }

    private static double score(Allocation allocation) {
        PlacementMetrics metrics = allocation.placement().metrics();
        return metrics == null || metrics.scores().isEmpty()
                ? 0
                : metrics.scores().get(0).score();
    }

    private static Instant runningSince(Allocation allocation) {
        return allocation.report().tasks().values().stream()
                .filter(task -> task.phase() == TaskState.Phase.RUNNING)
                .map(task -> task.lastRestart() != null ? task.lastRestart() : task.startedAt())
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
    }
}
