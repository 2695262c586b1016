package muster.persistence.index;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import muster.persistence.Stages;
import muster.persistence.history.Storage;
import muster.protocol.audit.Term;
import muster.protocol.schema.Bytes;
import org.jspecify.annotations.Nullable;

/** Says which batches of a segment may match. What is not in the stored index is indexed here, in memory. */
final class IndexReader {
    private static final long MOST_CACHED_BYTES = 8 << 20;
    private static final int BYTES_A_ROW = 100;
    private static final int MOST_UNSTORED = 4;

    private record Shelf(long era, int bucket) {}

    /** Both have the least recently used first. A row never changes, so a cached one cannot be out of date. */
    private final Map<Shelf, SortedMap<Long, Bytes>> cached = new LinkedHashMap<>(16, 0.75f, true);

    private final Map<Long, Postings> unstored = new LinkedHashMap<>(16, 0.75f, true);
    private long cachedBytes;

    /** One step of a search, with what it has cost so far. */
    final class Visit {
        private static final int MOST_READS = 64;
        private static final int READS_A_SEGMENT = 16;

        private final Storage storage;
        private final long firstKept;
        private final long end;
        private int reads;

        /** Both bounds are numbers of batches. */
        Visit(Storage storage, long firstKept, long end) {
            this.storage = storage;
            this.firstKept = firstKept;
            this.end = end;
        }

        boolean hasCostEnough() {
            return reads >= MOST_READS;
        }

        /** The offsets of the segment's batches that may have a term of each clause. */
        BitSet candidates(long segment, List<List<Term>> clauses) {
            BitSet all = new BitSet(Segment.BATCHES);
            all.set(0, Segment.BATCHES);
            for (int i = 0; i < clauses.size() && !all.isEmpty(); i++) {
                BitSet any = new BitSet(Segment.BATCHES);
                clauses.get(i).forEach(term -> any.or(Postings.find(bucket(segment, Postings.bucketOf(term)), term)));
                all.and(any);
            }
            return all;
        }

        private Bytes bucket(long segment, int bucket) {
            Shelf shelf = new Shelf(Segment.era(segment), bucket);
            Bytes stored = cached(shelf, segment);
            if (stored == null && Segment.lastBatch(segment) <= end) {
                reads++;
                SortedMap<Long, Bytes> rows = Stages.await(storage.index().bucket(shelf.era(), bucket));
                cache(shelf, rows);
                stored = usable(rows.get(segment));
            }
            if (stored != null) {
                return stored;
            }
            reads += isInMemory(segment) ? 0 : READS_A_SEGMENT;
            Postings postings = inMemory(segment, Math.max(firstKept, Segment.firstBatch(segment)));
            postings.extendTo(Math.min(end, Segment.lastBatch(segment)), storage.log());
            return postings.bucket(bucket);
        }
    }

    private static @Nullable Bytes usable(@Nullable Bytes row) {
        return row != null && Postings.isUsable(row) ? row : null;
    }

    private synchronized @Nullable Bytes cached(Shelf shelf, long segment) {
        SortedMap<Long, Bytes> rows = cached.get(shelf);
        return rows == null ? null : usable(rows.get(segment));
    }

    private synchronized void cache(Shelf shelf, SortedMap<Long, Bytes> rows) {
        SortedMap<Long, Bytes> replaced = cached.put(shelf, rows);
        cachedBytes += weigh(rows) - (replaced == null ? 0 : weigh(replaced));
        for (var oldest = cached.values().iterator(); cachedBytes > MOST_CACHED_BYTES && cached.size() > 1; ) {
            cachedBytes -= weigh(oldest.next());
            oldest.remove();
        }
    }

    private static long weigh(SortedMap<Long, Bytes> rows) {
        return BYTES_A_ROW
                + rows.values().stream()
                        .mapToLong(row -> BYTES_A_ROW + row.asBuffer().remaining())
                        .sum();
    }

    private synchronized boolean isInMemory(long segment) {
        return unstored.containsKey(segment);
    }

    private synchronized Postings inMemory(long segment, long first) {
        Postings postings = unstored.computeIfAbsent(segment, absent -> new Postings(first));
        if (unstored.size() > MOST_UNSTORED) {
            unstored.remove(unstored.keySet().iterator().next());
        }
        return postings;
    }
}
