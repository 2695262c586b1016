package muster.http.audit;

import static muster.http.audit.Phrases.count;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import muster.protocol.evaluation.EvaluationResult;
import muster.protocol.evaluation.PlacementMetrics;
import muster.protocol.node.Capacity;
import muster.protocol.node.Node;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.placement.Resources;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/**
 * Says what kept allocations from being placed.
 *
 * @param spec the job as it was then, if that is known
 * @param present where to see how much room there is, if that is to be told
 */
record Obstacles(@Nullable JobSpec spec, @Nullable ClusterState present) {
    String describe(EvaluationResult result) {
        List<String> groups = new ArrayList<>();
        result.failures().forEach((group, metrics) -> {
            int unplaced = Math.max(result.queued().getOrDefault(group, 0), metrics.coalescedFailures() + 1);
            groups.add("%s of group %s could not be placed, since %s"
                    .formatted(count(unplaced, "allocation"), group, reasons(group, metrics)));
        });
        return groups.isEmpty() ? result.description() : String.join("; ", groups);
    }

    private String reasons(String group, PlacementMetrics metrics) {
        if (metrics.nodesEvaluated() == 0) {
            return spec == null
                    ? "no node in the job's datacenters and node pool was ready"
                    : "no node was ready in datacenters %s and node pool %s"
                            .formatted(spec.datacenters(), spec.nodePool());
        }
        List<String> reasons = new ArrayList<>();
        metrics.constraintFiltered().forEach((rule, nodes) -> reasons.add(nodes + " " + ruledOut(group, rule, nodes)));
        metrics.dimensionExhausted().forEach((dimension, nodes) -> reasons.add(nodes + " " + lack(group, dimension)));
        return "of %s, %s".formatted(count(metrics.nodesEvaluated(), "node"), Phrases.list(reasons));
    }

    private String ruledOut(String groupName, String rule, int nodes) {
        GroupSpec group = spec == null ? null : spec.group(groupName);
        if (group != null && rule.equals(PlacementMetrics.MISSING_DRIVERS)) {
            List<String> drivers =
                    group.tasks().stream().map(TaskSpec::driver).distinct().toList();
            return "lacked a healthy driver (it needs %s)".formatted(Phrases.list(drivers));
        }
        return "%s ruled out by \"%s\"".formatted(nodes == 1 ? "was" : "were", rule);
    }

    private String lack(String groupName, String dimension) {
        GroupSpec group = spec == null ? null : spec.group(groupName);
        if (group == null) {
            return "lacked " + dimension;
        }
        return switch (dimension) {
            case "memory" -> amounts("memory", group.peak(Resources::memoryMb), "MB", Capacity::memoryMb);
            case "disk" -> amounts("disk", group.ephemeralDisk().sizeMb(), "MB", Capacity::diskMb);
            case "cpu", "cores" ->
                group.peak(Resources::cores) > 0
                        ? "had too little cpu (it needs %s)".formatted(count(group.peak(Resources::cores), "core"))
                        : amounts("cpu", group.peak(Resources::cpu), "MHz", Capacity::cpuMhz);
            default -> "had no room (%s)".formatted(dimension);
        };
    }

    /** A node that has enough is kept out by something else, so only those that fall short are compared. */
    private String amounts(String what, long needed, String unit, ToLongFunction<Capacity> amount) {
        OptionalLong closest = present == null
                ? OptionalLong.empty()
                : present.nodes().entities().values().stream()
                        .filter(Node::acceptsWork)
                        .map(Node::free)
                        .mapToLong(amount)
                        .filter(free -> free < needed)
                        .max();
        return "had too little %s (it needs %d %s%s)"
                .formatted(
                        what,
                        needed,
                        unit,
                        closest.isEmpty() ? "" : "; the closest has %d %s free".formatted(closest.getAsLong(), unit));
    }
}
