package muster.client.allocation;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.Claim;
import muster.protocol.node.Capacity;

/**
 * Holds a new allocation back while the node cannot yet give it what the servers promised. They hand out an
 * allocation's resources as soon as they tell it to stop, but it uses them until its tasks are dead.
 */
final class StartGate {
    private final Set<String> leaving = new HashSet<>();
    private final Set<Integer> leavingPorts = new HashSet<>();
    private Capacity free;

    /** @param stopping the allocations that are on their way out, and {@code staying} the others that have begun */
    StartGate(Capacity usable, List<Allocation> staying, List<Allocation> stopping) {
        free = usable;
        staying.forEach(this::occupy);
        for (Allocation allocation : stopping) {
            occupy(allocation);
            leaving.add(allocation.id());
            allocation.claim().ports().forEach(port -> leavingPorts.add(port.value()));
        }
    }

    /** Whether it may start now; if so, it is counted as having done so. */
    boolean admits(Allocation allocation) {
        Claim claim = allocation.claim();
        boolean blocked = leaving.contains(allocation.placement().previous())
                || claim.ports().stream().anyMatch(port -> leavingPorts.contains(port.value()))
                || (!leaving.isEmpty() && free.lacking(claim.resources()) != null);
        if (!blocked) {
            occupy(allocation);
        }
        return !blocked;
    }

    private void occupy(Allocation allocation) {
        free = free.minus(allocation.claim().resources());
    }
}
