package muster.persistence.audit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import muster.persistence.Stages;
import muster.persistence.history.JournalReader;
import muster.persistence.history.Storage;
import muster.persistence.log.Annex;
import muster.persistence.log.DamagedJournalException;
import muster.persistence.log.Position;
import muster.persistence.log.StoredBatch;
import muster.protocol.control.UnavailableException;
import muster.protocol.journal.Batch;
import muster.protocol.schema.NewerFormatException;
import org.jspecify.annotations.Nullable;

/** Checks and decodes the log on a thread of its own, one page ahead of whoever folds it. */
final class ReadAhead implements AutoCloseable {
    private static final int PAGE_BYTES = 512 << 10;

    record Opened(Position position, Batch batch) {}

    /** A failure waits behind the batches before it, so that the first bad index is the one that is named. */
    private record Page(List<Opened> batches, @Nullable RuntimeException failure) {}

    private final ExecutorService thread = Executors.newSingleThreadExecutor(work -> new Thread(work, "read-ahead"));
    private final Annex annex;
    private final Iterator<StoredBatch> stored;
    private Position opened;
    private CompletableFuture<Page> coming;
    private Iterator<Opened> page = Collections.emptyIterator();
    private @Nullable RuntimeException failure;

    ReadAhead(Storage storage, Position after) {
        annex = storage.checkpoints();
        stored = new JournalReader(storage).batchesAfter(after).iterator();
        opened = after;
        coming = CompletableFuture.supplyAsync(this::openPage, thread);
    }

    /** Null at the log's end. */
    @Nullable
    Opened next() {
        if (!page.hasNext() && failure == null) {
            Page ready = Stages.await(coming);
            page = ready.batches().iterator();
            failure = ready.failure();
            if (page.hasNext() && failure == null) {
                coming = CompletableFuture.supplyAsync(this::openPage, thread);
            }
        }
        if (page.hasNext()) {
            return page.next();
        }
        if (failure != null) {
            throw failure;
        }
        return null;
    }

    private Page openPage() {
        List<Opened> batches = new ArrayList<>();
        long bytes = 0;
        try {
            while (bytes < PAGE_BYTES && stored.hasNext()) {
                StoredBatch batch = stored.next();
                batches.add(new Opened(batch.position(), open(batch)));
                opened = batch.position();
                bytes += batch.body().size();
            }
            return new Page(batches, null);
        } catch (RuntimeException e) {
            return new Page(batches, e);
        }
    }

    private Batch open(StoredBatch batch) {
        try {
            return batch.openAfter(opened, annex);
        } catch (DamagedJournalException | NewerFormatException | UnavailableException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new DamagedJournalException(opened.index() + 1, Stages.messageOf(e));
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
