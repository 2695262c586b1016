package muster.protocol.node;

import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.PortClaim;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The allocations on a node, and what the live ones among them take.
 *
 * @param ports the allocation that holds each port
 */
public record Occupancy(PSortedMap<String, Allocation> allocations, Capacity used, PSortedMap<Integer, String> ports) {
    static final Occupancy EMPTY = new Occupancy(TreePMap.empty(), Capacity.NONE, TreePMap.empty());

    Occupancy with(Allocation allocation) {
        Occupancy rest = releasing(allocations.get(allocation.id()));
        Capacity nowUsed = rest.used;
        PSortedMap<Integer, String> nowHeld = rest.ports;
        if (allocation.isLive()) {
            nowUsed = nowUsed.plus(allocation.claim().resources());
            for (PortClaim port : allocation.claim().ports()) {
                nowHeld = nowHeld.plus(port.value(), allocation.id());
            }
        }
        return new Occupancy(allocations.plus(allocation.id(), allocation), nowUsed, nowHeld);
    }

    Occupancy without(String allocationId) {
        Occupancy rest = releasing(allocations.get(allocationId));
        return new Occupancy(allocations.minus(allocationId), rest.used, rest.ports);
    }

    private Occupancy releasing(@Nullable Allocation allocation) {
        if (allocation == null || !allocation.isLive()) {
            return this;
        }
        PSortedMap<Integer, String> held = ports;
        for (PortClaim port : allocation.claim().ports()) {
            held = held.minus(port.value());
        }
        return new Occupancy(allocations, used.minus(allocation.claim().resources()), held);
    }
}
