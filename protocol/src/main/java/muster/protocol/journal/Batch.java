package muster.protocol.journal;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import muster.protocol.entity.Event;

/** The writes that one insert stores. Their events take consecutive indexes from {@code firstIndex}. */
public record Batch(long firstIndex, Instant time, List<Write> writes) {

    /** The index with which these writes must begin after the given one. Only a restore leaves a gap. */
    public static long indexAfter(long previous, List<Write> writes) {
        SnapshotRestored restore = writes.isEmpty() ? null : SnapshotRestored.in(writes.get(0));
        return Math.max(previous, restore == null ? 0 : restore.snapshotIndex()) + 1;
    }

    public long lastIndex() {
        long last = firstIndex - 1;
        for (Write write : writes) {
            last += write.eventCount();
        }
        return last;
    }

    public List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        for (Write write : writes) {
            for (Write.Part part : write.parts()) {
                long first = firstIndex + entries.size();
                Origin origin = part.origin();
                for (Event<?> event : part.events()) {
                    long index = firstIndex + entries.size();
                    // With no outside cause, a command's first event explains the rest.
                    long cause = origin.cause() == 0 && index > first ? first : origin.cause();
                    entries.add(new Entry(
                            index, time, write.entity(), event, origin.actor(), cause, part.command(), write.mark()));
                }
            }
        }
        return entries;
    }
}
