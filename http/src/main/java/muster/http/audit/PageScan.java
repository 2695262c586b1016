package muster.http.audit;

import com.fasterxml.jackson.core.io.SerializedString;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import muster.http.json.Json;
import muster.http.query.Answer;
import muster.protocol.control.History;
import muster.protocol.control.UnavailableException;
import muster.protocol.journal.Entry;

/** Reads the journal for one page. A page ends early, perhaps with no entry, once it has cost enough. */
final class PageScan {
    static final int MOST_SCANNED = 50_000;

    private static final int MOST_CHARACTERS = 4 << 20;
    private static final int READ_AT_ONCE = 512;

    private final History history;
    private final Executor pool;
    private final Predicate<Entry> wanted;
    private final int perPage;
    private final long last;
    private final long lastScanned;
    private final List<SerializedString> found = new ArrayList<>();
    private final CompletableFuture<Answer> page = new CompletableFuture<>();
    private long next;
    private long characters;

    PageScan(History history, Executor pool, Predicate<Entry> wanted, long first, long last, int perPage) {
        this.history = history;
        this.pool = pool;
        this.wanted = wanted;
        this.perPage = perPage;
        this.last = last;
        next = first;
        lastScanned = last - first < MOST_SCANNED ? last : first + MOST_SCANNED - 1;
    }

    /** Completing the page from outside ends the scan. */
    CompletableFuture<Answer> start() {
        proceed();
        return page;
    }

    private void proceed() {
        if (page.isDone()) {
            return;
        }
        if (next > lastScanned || isFull()) {
            page.complete(new Answer(
                    true, Json.encode(found.stream().map(Json::spliced)), next > last ? "" : Long.toString(next)));
            return;
        }
        history.entriesFrom(next, (int) Math.min(READ_AT_ONCE, lastScanned - next + 1))
                .thenAcceptAsync(this::take, pool)
                .exceptionally(failure -> {
                    page.completeExceptionally(failure);
                    return null;
                });
    }

    private void take(List<Entry> entries) {
        if (entries.isEmpty()) {
            throw new UnavailableException("the journal did not give entry " + next);
        }
        for (Iterator<Entry> each = entries.iterator(); each.hasNext() && !isFull(); ) {
            Entry entry = each.next();
            next = entry.index() + 1;
            if (entry.index() <= last && wanted.test(entry)) {
                SerializedString json = Json.preEncoded(EntryJson.write(entry));
                characters += json.charLength();
                found.add(json);
            }
        }
        proceed();
    }

    private boolean isFull() {
        return found.size() >= perPage || characters >= MOST_CHARACTERS;
    }
}
