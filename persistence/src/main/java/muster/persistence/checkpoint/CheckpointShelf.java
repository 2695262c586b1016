package muster.persistence.checkpoint;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import muster.protocol.schema.Bytes;

/** Where the pieces of checkpoints are kept. */
public interface CheckpointShelf {

    /** Oldest first. */
    CompletionStage<List<Manifest>> manifests();

    CompletionStage<?> putManifest(Manifest manifest);

    CompletionStage<?> putChunk(long sequence, int number, Bytes chunk);

    CompletionStage<Optional<Bytes>> chunk(long sequence, int number);

    /** The numbers under which there are chunks, with a manifest or without. */
    CompletionStage<List<Long>> chunked();

    CompletionStage<?> remove(long sequence);
}
