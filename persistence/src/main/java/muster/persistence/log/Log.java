package muster.persistence.log;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** The ordered log. A call that fails may or may not have taken effect; each is safe to repeat. */
public interface Log {
    /** Batches reach 2 MiB, so this bounds a reply at 64 MiB. */
    int MOST_A_READ = 32;

    /** Stores the batch unless its number is taken, and returns the batch that has the number now. */
    CompletionStage<StoredBatch> append(StoredBatch batch);

    /** Some batches from this number on, in order. None means that the log has none with this number. */
    CompletionStage<List<StoredBatch>> readFrom(long sequence);

    /** Those of the batches that exist, in any order. Ask for at most {@link #MOST_A_READ}. */
    CompletionStage<List<StoredBatch>> read(List<Long> sequences);

    CompletionStage<Optional<Position>> positionOf(long sequence);

    /** The number of the last batch that retention has given up, or 0. A checkpoint stands there. */
    CompletionStage<Long> floor();

    /** Raises the floor, then drops what lies wholly under it. */
    CompletionStage<Void> dropThrough(long sequence);
}
