package muster.http.event;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The latest notices of the topics that someone reads, within a bound in bytes. It never waits for a reader: one that
 * falls behind finds its place gone, and goes to the journal. Not thread-safe.
 */
final class RecentNotices {
    private static final int BYTES_A_READ = 256 << 10;

    /** The notices that a reader wants among those up to {@code through}. */
    record Stretch(List<Notice> notices, long through) {}

    private final long mostBytes;
    private final NavigableMap<Long, List<Notice>> byIndex = new TreeMap<>();
    /** For each topic, the index after which none of its notices is missing. */
    private final Map<Topic, Long> floors = new EnumMap<>(Topic.class);

    private long bytes;
    private long through;

    RecentNotices(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    /** Notes that the topic's notices up to the index were not all kept. */
    void lose(Topic topic, long index) {
        floors.merge(topic, index, Math::max);
    }

    /** Adds the notices of every entry up to {@code index}. */
    void add(List<Notice> notices, long index) {
        for (Notice notice : notices) {
            byIndex.computeIfAbsent(notice.index(), absent -> new ArrayList<>()).add(notice);
            bytes += notice.json().size();
        }
        through = Math.max(through, index);
        shrinkTo(mostBytes);
    }

    void shrinkTo(long limit) {
        while (bytes > limit) {
            for (Notice notice : requireNonNull(byIndex.pollFirstEntry()).getValue()) {
                bytes -= notice.json().size();
                lose(notice.topic(), notice.index());
            }
        }
    }

    boolean covers(Selection selection, long after) {
        return selection.topics().stream().allMatch(topic -> floors.getOrDefault(topic, Long.MAX_VALUE) <= after);
    }

    Stretch after(Selection selection, long after) {
        List<Notice> wanted = new ArrayList<>();
        long size = 0;
        for (Map.Entry<Long, List<Notice>> entry : byIndex.tailMap(after, false).entrySet()) {
            for (Notice notice : entry.getValue()) {
                if (selection.wants(notice)) {
                    wanted.add(notice);
                    size += notice.json().size();
                }
            }
            if (size >= BYTES_A_READ) {
                return new Stretch(wanted, entry.getKey());
            }
        }
        return new Stretch(wanted, Math.max(after, through));
    }

    long bytes() {
        return bytes;
    }
}
