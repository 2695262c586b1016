package muster.actors.view;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import muster.protocol.fold.ViewUpdate;
import muster.protocol.journal.Entry;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** The latest few thousand entries, with a state every few hundred, so that the near past costs no read of the log. */
final class RecentEntries {
    private static final int SEGMENTS = 8;
    private static final int SEGMENT_ENTRIES = 256;
    private static final int SEGMENT_BYTES = 512 * 1024;

    private record Segment(ClusterState before, List<Entry> entries) {
        long end() {
            return before.index() + entries.size();
        }
    }

    private final Deque<Segment> segments = new ArrayDeque<>();
    private long bytesInLast;

    synchronized void add(ViewUpdate update, int bytes) {
        if (!update.isConsecutive()) {
            segments.clear();
            return;
        }
        if (segments.isEmpty()
                || segments.getLast().entries().size() >= SEGMENT_ENTRIES
                || bytesInLast >= SEGMENT_BYTES) {
            segments.add(new Segment(update.before(), new ArrayList<>()));
            bytesInLast = 0;
        }
        if (segments.size() > SEGMENTS) {
            segments.removeFirst();
        }
        segments.getLast().entries().addAll(update.entries());
        bytesInLast += bytes;
    }

    /** Empty if the index is not among them. */
    synchronized List<Entry> from(long index, int limit) {
        Segment segment = holding(index);
        if (segment == null) {
            return List.of();
        }
        int first = (int) (index - segment.before().index() - 1);
        int count = Math.min(limit, segment.entries().size() - first);
        return List.copyOf(segment.entries().subList(first, first + count));
    }

    /** The few hundred that are kept together with the entry at the index, or none. */
    synchronized List<Entry> around(long index) {
        Segment segment = holding(index);
        return segment == null ? List.of() : List.copyOf(segment.entries());
    }

    /** The nearest state before the entry at the index, or null if that entry is not among them. */
    synchronized @Nullable ClusterState stateBefore(long index) {
        Segment segment = holding(index);
        return segment == null ? null : segment.before();
    }

    private @Nullable Segment holding(long index) {
        return segments.stream()
                .filter(segment -> segment.before().index() < index && index <= segment.end())
                .findFirst()
                .orElse(null);
    }
}
