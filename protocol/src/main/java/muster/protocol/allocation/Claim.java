package muster.protocol.allocation;

import java.util.List;
import muster.protocol.node.Capacity;
import muster.protocol.spec.placement.Resources;

/**
 * What an allocation takes of its node while it is live. Each task's share is in the job version.
 *
 * @param oversubscribed whether the scheduler's configuration let {@code memory_max} count when it was placed
 */
public record Claim(Capacity resources, List<PortClaim> ports, boolean oversubscribed) {
    public Claim(Capacity resources, List<PortClaim> ports) {
        this(resources, ports, false);
    }

    /** How far one of its tasks may go beyond the memory that it reserves: up to so many MB, 0 for not at all, -1 for without limit. */
    public int memoryMaxMb(Resources task) {
        return oversubscribed ? task.memoryMaxMb() : 0;
    }
}
