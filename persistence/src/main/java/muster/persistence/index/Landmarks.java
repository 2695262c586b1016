package muster.persistence.index;

import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import muster.persistence.cassandra.Stages;
import muster.persistence.log.Log;
import muster.persistence.log.Position;
import muster.protocol.control.UnavailableException;

/** Finds the batch that holds an index. It remembers the batches it has seen, since a cause is seldom far from its effect. */
final class Landmarks {
    private static final int MOST_KEPT = 4096;

    /** A batch's number by the index of its last entry. */
    private final NavigableMap<Long, Long> seen = new ConcurrentSkipListMap<>();

    void note(Position position) {
        if (seen.size() >= MOST_KEPT) {
            seen.clear();
        }
        seen.put(position.index(), position.sequence());
    }

    /** The number of the first batch that ends at or after the index, which must be above the floor and not past the end. */
    long batchHolding(long index, Position floor, Position end, Log log) {
        if (index == end.index()) {
            return end.sequence();
        }
        Map.Entry<Long, Long> below = seen.lowerEntry(index);
        Map.Entry<Long, Long> above = seen.ceilingEntry(index);
        Bounds bounds = new Bounds(index, floor.sequence() + 1, end.sequence())
                .knowing(floor.index(), floor.sequence())
                .knowing(end.index(), end.sequence());
        bounds = below == null ? bounds : bounds.knowing(below.getKey(), below.getValue());
        bounds = above == null ? bounds : bounds.knowing(above.getKey(), above.getValue());
        while (bounds.low() < bounds.high()) {
            long middle = (bounds.low() + bounds.high()) >>> 1;
            Position probe = Stages.await(log.positionOf(middle))
                    .orElseThrow(() -> new UnavailableException("the journal did not give batch " + middle));
            note(probe);
            bounds = bounds.knowing(probe.index(), middle);
        }
        return bounds.low();
    }

    /** The batches among which an index lies. Each batch has an entry, so none is further away than its index is. */
    private record Bounds(long index, long low, long high) {
        Bounds knowing(long lastIndex, long sequence) {
            return lastIndex < index
                    ? new Bounds(index, Math.max(low, sequence + 1), Math.min(high, sequence + (index - lastIndex)))
                    : new Bounds(index, Math.max(low, sequence - (lastIndex - index)), Math.min(high, sequence));
        }
    }
}
