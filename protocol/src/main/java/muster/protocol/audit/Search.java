package muster.protocol.audit;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import muster.protocol.journal.Entry;

/**
 * Which entries are wanted from the journal, and in which order.
 *
 * @param clauses an entry must have a term of each. With none, every entry is wanted.
 * @param first the lowest index. What is before retention is passed over.
 * @param last the highest index
 */
public record Search(List<List<Term>> clauses, long first, long last, boolean newestFirst) {
    /** Oldest first. */
    public static Search between(long first, long last) {
        return new Search(List.of(), first, last, false);
    }

    public static Search backFrom(long last) {
        return new Search(List.of(), 1, last, true);
    }

    public Search with(Term term) {
        return withAny(List.of(term));
    }

    public Search withAny(List<Term> terms) {
        return new Search(Stream.concat(clauses.stream(), Stream.of(terms)).toList(), first, last, newestFirst);
    }

    public Search notBefore(long index) {
        return new Search(clauses, Math.max(first, index), last, newestFirst);
    }

    /** What is left once everything up to that index, in this search's order, has been seen. */
    public Search beyond(long index) {
        return newestFirst ? new Search(clauses, first, Math.min(last, index - 1), true) : notBefore(index + 1);
    }

    public Search exhausted() {
        return beyond(newestFirst ? first : last);
    }

    public boolean isExhausted() {
        return first > last;
    }

    /** The index that is looked at first. */
    public long start() {
        return newestFirst ? last : first;
    }

    public boolean matches(Entry entry) {
        if (entry.index() < first || entry.index() > last) {
            return false;
        }
        List<Term> terms = clauses.isEmpty() ? List.of() : Term.of(entry);
        return clauses.stream().noneMatch(clause -> Collections.disjoint(clause, terms));
    }
}
