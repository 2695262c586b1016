package muster.scheduler.reconcile;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.Assignment;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.Health;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.job.JobVersion;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.policy.UpdateStrategy;
import muster.scheduler.match.Census;
import org.jspecify.annotations.Nullable;

/** What the reconciliation of a counted group and that of a group on every node have in common. */
final class GroupWork {
    final Situation situation;
    final JobVersion wanted;
    final GroupSpec group;
    final Needs needs;
    final Triage triage;
    private final Rollout rollout;
    private final Census upToDate;

    GroupWork(Situation situation, JobVersion wanted, GroupSpec group, Rollout rollout, Census upToDate, Needs needs) {
        this.situation = situation;
        this.wanted = wanted;
        this.group = group;
        this.rollout = rollout;
        this.upToDate = upToDate;
        this.needs = needs;
        triage = new Triage(situation, needs);
    }

    Gate gate(int total, int canaries) {
        return rollout.gate(wanted.spec().type(), group, total, canaries);
    }

    int maxParallelSetting() {
        UpdateStrategy update = group.update();
        return update == null ? 0 : update.maxParallel();
    }

    int canarySetting() {
        UpdateStrategy update = group.update();
        return update == null ? 0 : update.canary();
    }

    Slot slot(int index, List<Allocation> allocations) {
        return Slot.settle(index, allocations.stream().map(triage::examine).toList(), wanted.ref(), situation, needs);
    }

    /** For an allocation whose name is no longer wanted. */
    void dismiss(Allocation allocation, StopReason reason) {
        triage.dismiss(allocation, reason);
        if (allocation.clientStatus().isTerminal() && !wanted.spec().type().runsToCompletion()) {
            needs.stop(allocation, reason);
        }
    }

    /** The outdated holders, in the order of their slots. */
    record Outdated(List<Allocation> inPlace, List<Allocation> destructive) {}

    Outdated outdatedAmong(List<Slot> slots) {
        Outdated outdated = new Outdated(new ArrayList<>(), new ArrayList<>());
        InPlaceUpdates updates = null;
        for (Slot slot : slots) {
            Allocation holder = slot.holder();
            if (holder != null && !isUpToDate(holder)) {
                updates = updates != null ? updates : new InPlaceUpdates(situation, wanted.spec(), group, upToDate);
                (updates.admit(holder) ? outdated.inPlace() : outdated.destructive()).add(holder);
            }
        }
        return outdated;
    }

    void updateInPlace(Outdated outdated, Gate gate) {
        if (gate.holding()) {
            return;
        }
        Evaluation evaluation = situation.evaluation();
        Assignment assignment =
                new Assignment(wanted.ref(), evaluation == null ? "" : evaluation.id(), gate.deploymentId(), false);
        for (Allocation allocation : outdated.inPlace()) {
            needs.apply(allocation, new AllocationEvent.AllocationUpdated(allocation.id(), assignment));
        }
    }

    /** How many more holders may be replaced now. Every slot that is empty or on trial takes up the allowance. */
    int allowance(List<Slot> slots, Gate gate) {
        if (gate.halted()) {
            return 0;
        }
        if (gate.deploymentId() == null) {
            return Integer.MAX_VALUE;
        }
        int unavailable = 0;
        for (Slot slot : slots) {
            Allocation holder = slot.holder();
            Health health = holder == null ? null : holder.health();
            if (holder == null || (isUpToDate(holder) && health == null)) {
                unavailable++;
            } else if (isUpToDate(holder) && !isHealthy(slot)) {
                return 0;
            }
        }
        return Math.max(0, gate.maxParallel() - unavailable);
    }

    /** Holders that do not serve go first, since replacing them costs nothing. */
    static List<Allocation> firstToReplace(List<Allocation> holders, int count) {
        return holders.stream()
                .sorted(Comparator.comparing(holder -> holder.clientStatus() == ClientStatus.RUNNING))
                .limit(count)
                .toList();
    }

    boolean isHealthy(Slot slot) {
        Allocation holder = slot.holder();
        Health health = holder == null || !isUpToDate(holder) ? null : holder.health();
        return health != null && health.healthy();
    }

    boolean isUpToDate(Allocation allocation) {
        return allocation.version().equals(wanted.ref());
    }

    /** Asks for an allocation in an empty slot. While the rollout holds, only what was there is put back. */
    void refill(int index, Succession succession, Gate gate, @Nullable String nodeId) {
        Allocation previous = succession.previous();
        if (!gate.holding() || (previous != null && isUpToDate(previous))) {
            request(index, succession, gate, false, nodeId);
        } else if (previous != null) {
            JobVersion old = situation.state().versionOf(previous);
            needs.requests().add(new Request(old, situation.groupOf(previous), index, null, false, succession, nodeId));
        }
    }

    void request(int index, Succession succession, Gate gate, boolean canary, @Nullable String nodeId) {
        needs.requests().add(new Request(wanted, group, index, gate.deploymentId(), canary, succession, nodeId));
    }
}
