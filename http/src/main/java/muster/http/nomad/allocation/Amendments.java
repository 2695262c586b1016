package muster.http.nomad.allocation;

import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.AllocationEvent;

/** Changes to allocations, gathered into one command for each node that owns some. */
public final class Amendments {
    private Amendments() {}

    public static List<AllocationCommand.ApplyPlan> of(
            Stream<Allocation> allocations, Function<Allocation, AllocationEvent> change) {
        return allocations
                .collect(Collectors.groupingBy(
                        Allocation::nodeId, TreeMap::new, Collectors.mapping(change, Collectors.toUnmodifiableList())))
                .entrySet()
                .stream()
                .map(node -> new AllocationCommand.ApplyPlan(node.getKey(), node.getValue()))
                .toList();
    }
}
