package muster.persistence.history;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletionStage;
import muster.persistence.Stages;
import muster.persistence.log.Log;
import muster.persistence.log.StoredBatch;
import org.jspecify.annotations.Nullable;

/** Reads the log to its end, and blocks for that. It asks for each page before the last is used up. */
final class LogCursor implements Iterator<StoredBatch> {
    private final Log log;
    private @Nullable CompletionStage<List<StoredBatch>> coming;
    private Iterator<StoredBatch> page = Collections.emptyIterator();

    LogCursor(Log log, long from) {
        this.log = log;
        coming = log.readFrom(from);
    }

    @Override
    public boolean hasNext() {
        if (!page.hasNext() && coming != null) {
            List<StoredBatch> batches = Stages.await(coming);
            page = batches.iterator();
            coming = batches.isEmpty()
                    ? null
                    : log.readFrom(batches.get(batches.size() - 1).sequence() + 1);
        }
        return page.hasNext();
    }

    @Override
    public StoredBatch next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return page.next();
    }
}
