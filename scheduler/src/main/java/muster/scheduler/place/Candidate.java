package muster.scheduler.place;

import java.util.List;
import muster.protocol.allocation.Allocation;

/**
 * A node on which an allocation fits.
 *
 * @param victims what must be evicted for that
 */
record Candidate(Room room, List<Allocation> victims) {}
