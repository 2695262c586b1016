package muster.persistence.history;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletionStage;
import muster.persistence.cassandra.Stages;
import muster.persistence.log.Log;
import muster.persistence.log.StoredBatch;

/** Reads the log to its end, and blocks for that. While pages come full, it asks for the next few before they are needed. */
final class LogCursor implements Iterator<StoredBatch> {
    private static final int MOST_AHEAD = 3;

    private record Asked(long from, CompletionStage<List<StoredBatch>> page) {}

    private final Log log;
    private final Deque<Asked> asked = new ArrayDeque<>();
    private Iterator<StoredBatch> page = Collections.emptyIterator();

    LogCursor(Log log, long from) {
        this.log = log;
        ask(from);
    }

    private void ask(long from) {
        asked.add(new Asked(from, log.readFrom(from)));
    }

    @Override
    public boolean hasNext() {
        if (!page.hasNext() && !asked.isEmpty()) {
            List<StoredBatch> batches = Stages.await(asked.removeFirst().page());
            page = batches.iterator();
            askAfter(batches);
        }
        return page.hasNext();
    }

    private void askAfter(List<StoredBatch> batches) {
        if (batches.isEmpty()) {
            asked.clear();
            return;
        }
        long next = batches.get(batches.size() - 1).sequence() + 1;
        if (asked.isEmpty() || asked.getFirst().from() != next) {
            asked.clear();
            ask(next);
        }
        while (batches.size() == Log.MOST_A_READ && asked.size() < MOST_AHEAD) {
            ask(asked.getLast().from() + Log.MOST_A_READ);
        }
    }

    @Override
    public StoredBatch next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return page.next();
    }
}
