package muster.cli.model;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.Collectors;
import muster.cli.terminal.Words;

/** Why the scheduler passed over nodes while it placed one allocation. */
public record PlacementInfo(
        int nodesEvaluated,
        SortedMap<String, Integer> nodesAvailable,
        SortedMap<String, Integer> classFiltered,
        SortedMap<String, Integer> constraintFiltered,
        int nodesExhausted,
        SortedMap<String, Integer> dimensionExhausted,
        int coalescedFailures) {

    /** One paragraph for each group that could not be placed. */
    public static String explain(SortedMap<String, PlacementInfo> failuresByGroup) {
        List<String> lines = new ArrayList<>();
        failuresByGroup.forEach((group, failure) -> {
            lines.add("Task Group \"%s\" (failed to place %s):"
                    .formatted(group, Words.count(failure.coalescedFailures + 1L, "allocation")));
            failure.reasons().forEach(reason -> lines.add("  * " + reason));
        });
        return lines.stream().map(Words::printable).collect(Collectors.joining("\n"));
    }

    private List<String> reasons() {
        List<String> reasons = new ArrayList<>();
        if (nodesEvaluated == 0) {
            reasons.add("No ready node is in the job's datacenters and node pool");
        }
        nodesAvailable.forEach((datacenter, nodes) -> {
            if (nodes == 0) {
                reasons.add("Datacenter \"%s\" has no ready node".formatted(datacenter));
            }
        });
        classFiltered.forEach((name, nodes) -> reasons.add("Class \"%s\" ruled out %s".formatted(name, nodes(nodes))));
        constraintFiltered.forEach(
                (rule, nodes) -> reasons.add("Constraint \"%s\" ruled out %s".formatted(rule, nodes(nodes))));
        dimensionExhausted.forEach(
                (resource, nodes) -> reasons.add("Dimension \"%s\" exhausted on %s".formatted(resource, nodes(nodes))));
        if (nodesExhausted > 0 && dimensionExhausted.isEmpty()) {
            reasons.add("Resources exhausted on " + nodes(nodesExhausted));
        }
        return reasons;
    }

    private static String nodes(int amount) {
        return Words.count(amount, "node");
    }
}
