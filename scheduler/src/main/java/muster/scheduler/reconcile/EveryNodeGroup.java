package muster.scheduler.reconcile;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import muster.protocol.allocation.Allocation;
import muster.protocol.node.Node;
import muster.scheduler.match.NodeFilter;

/** Reconciles a group of a system or sysbatch job: one slot on each suitable node. */
final class EveryNodeGroup {
    private final GroupWork work;
    /** By node. Only nodes that take new work have one; the others keep what they run. */
    private final SortedMap<String, Slot> slots = new TreeMap<>();

    private final Set<Slot> canaries = Collections.newSetFromMap(new IdentityHashMap<>());

    EveryNodeGroup(GroupWork work) {
        this.work = work;
    }

    void reconcile(List<Allocation> allocations) {
        sortIntoSlots(allocations);
        if (slots.isEmpty() && allocations.stream().noneMatch(Allocation::isLive)) {
            work.needs.unmatched().add(work.group);
        }
        List<Slot> all = List.copyOf(slots.values());
        GroupWork.Outdated outdated = work.outdatedAmong(all);
        Gate gate = work.gate(all.size(), canariesFor(outdated));
        Vacancies vacancies = new Vacancies(work.situation, work.wanted, gate, work.needs);

        work.updateInPlace(outdated, gate);
        all.stream().filter(this::isCanary).forEach(canaries::add);
        slots.forEach((nodeId, slot) -> {
            vacancies.closeReplaced(slot);
            Succession succession = slot.holder() == null ? vacancies.fill(slot) : null;
            if (succession != null && succession.previous() != null && takesCanary(slot, gate)) {
                canaries.add(slot);
                work.request(0, succession, gate, true, nodeId);
            } else if (succession != null) {
                work.refill(0, succession, gate, nodeId);
            }
        });
        roll(all, outdated, gate);
    }

    private void sortIntoSlots(List<Allocation> allocations) {
        Map<String, List<Allocation>> byNode = allocations.stream().collect(Collectors.groupingBy(Allocation::nodeId));
        NodeFilter filter = new NodeFilter(work.wanted.spec(), work.group);
        for (Node node : work.situation.state().nodes().entities().values()) {
            List<Allocation> here = byNode.getOrDefault(node.id(), List.of());
            if (node.acceptsWork() && filter.admits(node.info())) {
                slots.put(node.id(), work.slot(0, here));
            } else if (!here.isEmpty() && filter.admitsButForDrivers(node.info())) {
                work.slot(0, here);
            } else {
                here.forEach(allocation -> work.dismiss(allocation, StopReason.NOT_NEEDED));
            }
        }
    }

    /** A node has no room for two, so here {@code canary} is the percentage of nodes that are updated first. */
    private int canariesFor(GroupWork.Outdated outdated) {
        return Math.min(work.maxParallelSetting(), (int)
                Math.ceil(outdated.destructive().size() * work.canarySetting() / 100.0));
    }

    private void roll(List<Slot> all, GroupWork.Outdated outdated, Gate gate) {
        boolean onTrial = gate.canaries() > 0;
        // A node that never had room for the group holds up neither the rollout nor its end.
        List<Slot> counted = all.stream()
                .filter(slot -> slot.holder() != null
                        || (onTrial ? canaries.contains(slot) : slot.lastOccupant(work.situation) != null))
                .toList();

        int allowance = work.allowance(counted, gate);
        int missing = onTrial
                ? Math.max(0, gate.canaries() - canaries.size())
                : outdated.destructive().size();
        for (Allocation old : GroupWork.firstToReplace(outdated.destructive(), Math.min(allowance, missing))) {
            work.request(0, Succession.stopping(old, StopReason.UPDATED), gate, onTrial, old.nodeId());
        }
        boolean noneToCome = missing == 0 || outdated.destructive().isEmpty();
        if (noneToCome && (onTrial ? canaries : counted).stream().allMatch(work::isHealthy)) {
            work.needs.settle(work.group.name());
        }
    }

    /** An empty slot is the cheapest place for one. */
    private boolean takesCanary(Slot slot, Gate gate) {
        return gate.canaries() > 0 && !gate.halted() && (canaries.contains(slot) || canaries.size() < gate.canaries());
    }

    private boolean isCanary(Slot slot) {
        Allocation occupant = slot.holder() != null ? slot.holder() : slot.lastOccupant(work.situation);
        return occupant != null && occupant.assignment().canary() && work.isUpToDate(occupant);
    }
}
