package muster.persistence.index;

import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import muster.persistence.Stages;
import muster.persistence.log.Log;
import muster.persistence.log.Position;
import muster.protocol.control.UnavailableException;

/**
 * Finds the batch at an index or a time, by bisection. It remembers the batches that it has seen, since a cause is seldom
 * far from its effect.
 */
final class Landmarks {
    private static final int MOST_KEPT = 4096;

    private final NavigableMap<Long, Position> byIndex = new ConcurrentSkipListMap<>();
    private final NavigableMap<Instant, Position> byTime = new ConcurrentSkipListMap<>();

    void note(Position position) {
        if (byIndex.size() >= MOST_KEPT) {
            byIndex.clear();
            byTime.clear();
        }
        byIndex.put(position.index(), position);
        byTime.put(position.time(), position);
    }

    /** The last position from the floor to the end that is not after the time, or else the floor. */
    Position lastBy(Instant time, Position floor, Position end, Log log) {
        if (!end.time().isAfter(time)) {
            return end;
        }
        Map.Entry<Instant, Position> below = byTime.floorEntry(time);
        Map.Entry<Instant, Position> above = byTime.higherEntry(time);
        Position passing = below != null && below.getValue().sequence() > floor.sequence() ? below.getValue() : floor;
        long failing = Math.min(
                end.sequence(),
                above == null ? Long.MAX_VALUE : above.getValue().sequence());
        while (failing - passing.sequence() > 1) {
            Position probe = probe((passing.sequence() + failing) >>> 1, log);
            if (probe.time().isAfter(time)) {
                failing = probe.sequence();
            } else {
                passing = probe;
            }
        }
        return passing;
    }

    private Position probe(long sequence, Log log) {
        Position position = Stages.await(log.positionOf(sequence))
                .orElseThrow(() -> new UnavailableException("the journal did not give batch " + sequence));
        note(position);
        return position;
    }

    /** The number of the first batch that ends at or after the index, which must be above the floor and not past the end. */
    long batchHolding(long index, Position floor, Position end, Log log) {
        if (index == end.index()) {
            return end.sequence();
        }
        Map.Entry<Long, Position> below = byIndex.lowerEntry(index);
        Map.Entry<Long, Position> above = byIndex.ceilingEntry(index);
        Bounds bounds = new Bounds(index, floor.sequence() + 1, end.sequence())
                .knowing(floor)
                .knowing(end)
                .knowing(below == null ? floor : below.getValue())
                .knowing(above == null ? end : above.getValue());
        while (bounds.low() < bounds.high()) {
            bounds = bounds.knowing(probe((bounds.low() + bounds.high()) >>> 1, log));
        }
        return bounds.low();
    }

    /** The batches among which an index lies. Each batch has an entry, so none is further away than its index is. */
    private record Bounds(long index, long low, long high) {
        Bounds knowing(Position position) {
            long lastIndex = position.index();
            long sequence = position.sequence();
            return lastIndex < index
                    ? new Bounds(index, Math.max(low, sequence + 1), Math.min(high, sequence + (index - lastIndex)))
                    : new Bounds(index, Math.max(low, sequence - (lastIndex - index)), Math.min(high, sequence));
        }
    }
}
