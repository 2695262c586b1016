package muster.scheduler.place;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.AllocationEvent;

/** The steps of a plan, node by node. */
public final class NodeSteps {
    /** Keeps one write well under the journal's limit. */
    private static final int MAX_STEPS = 200;

    private final SortedMap<String, List<AllocationEvent>> byNode = new TreeMap<>();

    /** Steps keep their order, so a stop must be added before the placement that needs its room. */
    public void add(String nodeId, AllocationEvent step) {
        byNode.computeIfAbsent(nodeId, id -> new ArrayList<>()).add(step);
    }

    public List<AllocationCommand.ApplyPlan> commands() {
        List<AllocationCommand.ApplyPlan> commands = new ArrayList<>();
        byNode.forEach((nodeId, steps) -> {
            for (int from = 0; from < steps.size(); from += MAX_STEPS) {
                commands.add(new AllocationCommand.ApplyPlan(
                        nodeId, List.copyOf(steps.subList(from, Math.min(steps.size(), from + MAX_STEPS)))));
            }
        });
        return List.copyOf(commands);
    }
}
