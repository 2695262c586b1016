package muster.protocol.allocation;

import java.util.List;
import muster.protocol.node.Capacity;

/** What an allocation takes of its node while it is live. Each task's share is in the job version. */
public record Claim(Capacity resources, List<PortClaim> ports) {}
