package muster.persistence.index;

import java.util.SortedMap;
import muster.persistence.Stages;
import muster.persistence.history.Storage;
import muster.persistence.log.Position;
import muster.protocol.audit.Term;
import muster.protocol.schema.Bytes;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Indexes each segment of the log once it is complete, by reading it back, and drops what retention has passed. The leader
 * calls it, on a thread that no write waits for. A search reads the log wherever the index is missing, so nothing but speed
 * depends on it.
 */
public final class Indexer {
    private static final Logger LOG = LoggerFactory.getLogger(Indexer.class);
    private static final int LAST_BUCKET = Postings.BUCKETS - 1;

    /** Every segment below is known to be indexed. */
    private long indexedBelow;

    private long droppedBelow;
    private boolean metNewerEdition;

    /** Blocks until the index has caught up with that position. */
    public void catchUp(Storage storage, Position end) {
        long incomplete = Segment.of(end.sequence() + 1);
        while (indexedBelow < incomplete && !Thread.currentThread().isInterrupted()) {
            long firstKept = Stages.await(storage.log().floor()) + 1;
            indexedBelow = Math.max(indexedBelow, Segment.of(firstKept));
            long era = Segment.era(indexedBelow);
            SortedMap<Long, Bytes> present = Stages.await(storage.index().bucket(era, LAST_BUCKET));
            for (; indexedBelow < incomplete && Segment.era(indexedBelow) == era; indexedBelow++) {
                int edition = Postings.editionOf(present.getOrDefault(indexedBelow, Bytes.EMPTY));
                if (edition > Term.EDITION && !metNewerEdition) {
                    metNewerEdition = true;
                    LOG.warn(
                            "the audit index has edition {}, from a newer release of Muster: this one leaves those rows alone, and searches the log in their place",
                            edition);
                } else if (edition < Term.EDITION) {
                    Postings postings = new Postings(Math.max(firstKept, Segment.firstBatch(indexedBelow)));
                    postings.extendTo(Segment.lastBatch(indexedBelow), storage.log());
                    Stages.await(storage.index().putSegment(indexedBelow, postings.buckets()));
                }
            }
        }
    }

    /** From the lowest era up, so that what an interruption leaves adjoins what is kept, and is found next time. */
    public void followRetention(Storage storage) {
        long firstKept = Segment.of(Stages.await(storage.log().floor()) + 1);
        if (firstKept <= droppedBelow) {
            return;
        }
        long lowest = Segment.era(firstKept);
        while (lowest > 0
                && !Stages.await(storage.index().bucket(lowest - 1, 0)).isEmpty()) {
            lowest--;
        }
        for (long era = lowest; era <= Segment.era(firstKept); era++) {
            Stages.await(storage.index().dropSegments(era, firstKept));
        }
        droppedBelow = firstKept;
    }
}
