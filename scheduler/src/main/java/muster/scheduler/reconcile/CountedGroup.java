package muster.scheduler.reconcile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.protocol.allocation.Allocation;
import muster.protocol.deployment.Deployment;
import muster.protocol.deployment.GroupRollout;
import org.jspecify.annotations.Nullable;

/** Reconciles a group of a service or batch job: one slot for each index below its count, and canaries beside them. */
final class CountedGroup {
    private final GroupWork work;
    private final int count;
    private final SortedMap<Integer, List<Allocation>> canaries = new TreeMap<>();

    CountedGroup(GroupWork work) {
        this.work = work;
        count = work.group.count();
    }

    void reconcile(List<Allocation> allocations) {
        List<Slot> slots = sortIntoSlots(allocations);
        GroupWork.Outdated outdated = work.outdatedAmong(slots);
        Gate gate = work.gate(count, outdated.destructive().isEmpty() ? 0 : work.canarySetting());
        Vacancies vacancies = new Vacancies(work.situation, work.wanted, gate, work.needs);

        work.updateInPlace(outdated, gate);
        for (Slot slot : slots) {
            vacancies.closeReplaced(slot);
            Succession succession = slot.holder() == null ? vacancies.fill(slot) : null;
            if (succession != null) {
                work.refill(slot.index(), succession, gate, null);
            }
        }
        boolean settled = gate.canaries() > 0 ? tendCanaries(outdated, gate) : roll(slots, outdated, gate);
        if (settled) {
            work.needs.settle(work.group.name());
        }
    }

    private List<Slot> sortIntoSlots(List<Allocation> allocations) {
        Map<Integer, List<Allocation>> byIndex = new HashMap<>();
        for (Allocation allocation : allocations) {
            Deployment trial = unpromotedDeploymentOf(allocation);
            if (trial != null && trial.status().isActive() && work.isUpToDate(allocation)) {
                canaries.computeIfAbsent(allocation.index(), index -> new ArrayList<>())
                        .add(allocation);
            } else if (trial != null) {
                work.dismiss(allocation, StopReason.CANARY_ABANDONED);
            } else if (allocation.index() >= count) {
                work.dismiss(allocation, StopReason.NOT_NEEDED);
            } else {
                byIndex.computeIfAbsent(allocation.index(), index -> new ArrayList<>(1))
                        .add(allocation);
            }
        }
        return IntStream.range(0, count)
                .mapToObj(index -> work.slot(index, byIndex.getOrDefault(index, List.of())))
                .toList();
    }

    private @Nullable Deployment unpromotedDeploymentOf(Allocation allocation) {
        String id = allocation.assignment().canary() ? allocation.assignment().deploymentId() : null;
        Deployment deployment = id == null ? null : work.situation.state().deployment(id);
        GroupRollout rollout = deployment == null ? null : deployment.groups().get(allocation.group());
        return rollout != null && rollout.awaitsPromotion() ? deployment : null;
    }

    /** Returns whether the rollout is complete. */
    private boolean roll(List<Slot> slots, GroupWork.Outdated outdated, Gate gate) {
        for (Allocation old : GroupWork.firstToReplace(outdated.destructive(), work.allowance(slots, gate))) {
            work.request(old.index(), Succession.stopping(old, StopReason.UPDATED), gate, false, null);
        }
        return slots.stream().allMatch(work::isHealthy);
    }

    /** Returns whether all canaries are healthy. Each takes the name of an allocation that it will replace. */
    private boolean tendCanaries(GroupWork.Outdated outdated, Gate gate) {
        Stream.concat(
                        outdated.destructive().stream().map(Allocation::index),
                        IntStream.range(0, gate.canaries()).boxed())
                .takeWhile(index -> canaries.size() < gate.canaries())
                .forEach(index -> canaries.putIfAbsent(index, List.of()));
        Vacancies vacancies = new Vacancies(work.situation, work.wanted, gate, work.needs);
        boolean healthy = true;
        for (Map.Entry<Integer, List<Allocation>> canary : canaries.entrySet()) {
            Slot slot = work.slot(canary.getKey(), canary.getValue());
            vacancies.closeReplaced(slot);
            Succession succession = slot.holder() == null && !gate.halted() ? vacancies.fill(slot) : null;
            if (succession != null) {
                work.request(slot.index(), succession, gate, true, null);
            }
            healthy &= work.isHealthy(slot);
        }
        return healthy;
    }
}
