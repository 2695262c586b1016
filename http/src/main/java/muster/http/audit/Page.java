package muster.http.audit;

import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import muster.http.json.Json;
import muster.http.query.Answer;
import muster.protocol.audit.Found;
import muster.protocol.audit.Search;
import muster.protocol.journal.Entry;

/** One page of what a search finds. It ends early, perhaps with nothing on it, once it has cost enough. */
final class Page {
    static final int MOST_STEPS = 128;
    private static final int MOST_CHARACTERS = 4 << 20;
    private static final int MOST_A_STEP = 512;

    private final int perPage;
    private final List<SerializedString> items = new ArrayList<>();
    private long characters;

    /** Puts on the page what it makes of an entry, if anything. */
    interface Writer {
        void write(Entry entry, Page page);
    }

    Page(int perPage) {
        this.perPage = perPage;
    }

    static Writer entries(Predicate<Entry> wanted) {
        return (entry, page) -> {
            if (wanted.test(entry)) {
                page.add(EntryJson.write(entry));
            }
        };
    }

    void add(JsonNode item) {
        SerializedString json = Json.preEncoded(item);
        characters += json.charLength();
        items.add(json);
    }

    Answer fill(Past past, Search search, Writer writer) {
        Search rest = search;
        for (int steps = 0; steps < MOST_STEPS && !rest.isExhausted() && !isFull(); steps++) {
            // A page that is nearly full must not creep through entries that the writer passes over.
            Found found = past.step(rest, steps == 0 ? Math.min(MOST_A_STEP, perPage) : MOST_A_STEP);
            rest = take(found, rest, writer);
        }
        return new Answer(
                true,
                Json.encode(items.stream().map(Json::spliced)),
                rest.isExhausted() ? "" : Long.toString(rest.start()));
    }

    /** Returns what is left to search. */
    private Search take(Found found, Search search, Writer writer) {
        for (Entry entry : found.entries()) {
            if (isFull()) {
                return search.beyond(search.newestFirst() ? entry.index() + 1 : entry.index() - 1);
            }
            writer.write(entry, this);
        }
        return found.rest();
    }

    private boolean isFull() {
        return items.size() >= perPage || characters >= MOST_CHARACTERS;
    }
}
