package muster.protocol.audit;

import java.util.ArrayList;
import java.util.List;
import muster.protocol.journal.Entry;

/**
 * One step of a search. A step does a bounded amount of work, so it may find nothing and yet not be the last.
 *
 * @param rest the search that finds the remainder
 */
public record Found(List<Entry> entries, Search rest) {
    /** Takes the step through entries that are in ascending order, and leave out none that is wanted between them. */
    public static Found among(List<Entry> candidates, Search search, int limit) {
        List<Entry> entries = new ArrayList<>();
        Search rest = search;
        for (int i = 0; i < candidates.size() && entries.size() < limit; i++) {
            Entry entry = candidates.get(search.newestFirst() ? candidates.size() - 1 - i : i);
            if (search.matches(entry)) {
                entries.add(entry);
            }
            rest = rest.beyond(entry.index());
        }
        return new Found(entries, rest);
    }
}
