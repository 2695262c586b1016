package muster.protocol.control;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletionStage;
import muster.protocol.audit.Found;
import muster.protocol.audit.Search;
import muster.protocol.journal.Entry;
import muster.protocol.view.ClusterState;

/**
 * The journal's past. Answers fail with {@link BeforeRetentionException} or {@link UnavailableException}, and never
 * reach past this server's view.
 */
public interface History {

    /** The index of the oldest entry that is kept. */
    CompletionStage<Long> oldestIndex();

    /** Up to {@code limit} consecutive entries. There may be fewer, but none only at the journal's end. */
    CompletionStage<List<Entry>> entriesFrom(long index, int limit);

    /** One step of a search, which finds at most {@code limit} entries. */
    CompletionStage<Found> search(Search search, int limit);

    /** The state after the entry at {@code index}, which may be the one before the oldest that is kept. */
    CompletionStage<ClusterState> stateAt(long index);

    /** The index of the last entry made at or before the time, or the one before the oldest that is kept. */
    CompletionStage<Long> indexAt(Instant time);
}
