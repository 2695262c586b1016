package muster.scheduler;

import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.Transition;
import muster.protocol.evaluation.PlanPreview;
import muster.protocol.spec.GroupSpec;
import muster.scheduler.place.Placements;
import muster.scheduler.reconcile.Needs;
import muster.scheduler.reconcile.Request;
import org.pcollections.TreePMap;

/** Sums a plan up by group. */
final class ChangeCounts {
    private enum Change {
        PLACE,
        STOP,
        MIGRATE,
        IN_PLACE,
        DESTRUCTIVE,
        CANARY,
        IGNORE,
        PREEMPTION
    }

    private final SortedMap<String, Map<Change, Integer>> counts = new TreeMap<>();

    private ChangeCounts() {}

    static SortedMap<String, PlanPreview.GroupChanges> of(List<GroupSpec> groups, Needs needs, Placements placements) {
        ChangeCounts changes = new ChangeCounts();
        groups.forEach(group -> changes.add(group.name(), Change.IGNORE, 0));
        changes.count(needs);
        placements.evictions().forEach(eviction -> changes.add(eviction.group(), Change.PREEMPTION, 1));
        return changes.byGroup();
    }

    private void count(Needs needs) {
        needs.staying().forEach(allocation -> add(allocation.group(), Change.IGNORE, 1));
        Set<String> migrating = new HashSet<>();
        for (Needs.Step step : needs.steps()) {
            Allocation before = step.before();
            if (step.event() instanceof AllocationEvent.AllocationUpdated) {
                reclassify(before.group(), Change.IN_PLACE);
            } else if (before.isLive() && !step.event().amend(before).isLive()) {
                boolean migrates = before.desire().transition() == Transition.MIGRATE && migrating.add(before.id());
                add(before.group(), migrates ? Change.MIGRATE : Change.STOP, 1);
            }
        }
        for (Request request : needs.requests()) {
            Allocation previous = request.succession().previous();
            String group = request.group().name();
            if (request.succession().displaced() != null) {
                reclassify(group, request.canary() ? Change.CANARY : Change.DESTRUCTIVE);
            } else if (previous == null || !migrating.contains(previous.id())) {
                add(group, request.canary() ? Change.CANARY : Change.PLACE, 1);
            }
        }
    }

    private void reclassify(String group, Change change) {
        add(group, Change.IGNORE, -1);
        add(group, change, 1);
    }

    private void add(String group, Change change, int count) {
        counts.computeIfAbsent(group, name -> new EnumMap<>(Change.class)).merge(change, count, Integer::sum);
    }

    private SortedMap<String, PlanPreview.GroupChanges> byGroup() {
        SortedMap<String, PlanPreview.GroupChanges> groups = new TreeMap<>();
        counts.forEach((group, count) -> groups.put(
                group,
                new PlanPreview.GroupChanges(
                        count.getOrDefault(Change.PLACE, 0),
                        count.getOrDefault(Change.STOP, 0),
                        count.getOrDefault(Change.MIGRATE, 0),
                        count.getOrDefault(Change.IN_PLACE, 0),
                        count.getOrDefault(Change.DESTRUCTIVE, 0),
                        count.getOrDefault(Change.CANARY, 0),
                        count.getOrDefault(Change.IGNORE, 0),
                        count.getOrDefault(Change.PREEMPTION, 0))));
        return TreePMap.from(groups);
    }
}
