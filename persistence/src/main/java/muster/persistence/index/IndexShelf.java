package muster.persistence.index;

import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.CompletionStage;
import muster.protocol.schema.Bytes;

/** Where the index is kept. Each call is safe to repeat. */
public interface IndexShelf {
    /** Stores a segment's buckets, the last of them last. */
    CompletionStage<?> putSegment(long segment, List<Bytes> buckets);

    /** That bucket of each segment of the era that has it, by segment. */
    CompletionStage<SortedMap<Long, Bytes>> bucket(long era, int bucket);

    /** Drops the segments of one era that are below that one. */
    CompletionStage<?> dropSegments(long era, long below);
}
