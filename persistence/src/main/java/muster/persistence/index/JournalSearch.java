package muster.persistence.index;

import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import muster.persistence.Stages;
import muster.persistence.history.JournalReader;
import muster.persistence.history.Storage;
import muster.persistence.log.Log;
import muster.persistence.log.Position;
import muster.persistence.log.StoredBatch;
import muster.protocol.audit.Found;
import muster.protocol.audit.Search;
import muster.protocol.control.UnavailableException;
import muster.protocol.journal.Entry;

/** Finds entries through the index, reading only the batches that may have them. One serves a server; it blocks. */
public final class JournalSearch {
    private final Landmarks landmarks = new Landmarks();
    private final IndexReader index = new IndexReader();
    private volatile Position knownFloor = Position.START;

    /** The position before the oldest entry that is kept. */
    public Position floor(Storage storage) {
        Position floor = knownFloor;
        if (Stages.await(storage.log().floor()) != floor.sequence()) {
            floor = new JournalReader(storage).floor();
            knownFloor = floor;
        }
        return floor;
    }

    /** The index of the last entry made at or before the time, or the one before the oldest that is kept. */
    public long indexAt(Storage storage, Instant time, Position end) {
        return landmarks.lastBy(time, floor(storage), end, storage.log()).index();
    }

    /** Finds up to {@code limit} entries, none of them past {@code end}, which must be a position that exists. */
    public Found step(Storage storage, Search asked, int limit, Position end) {
        Position floor = floor(storage);
        Search search = new Search(
                asked.clauses(),
                Math.max(asked.first(), floor.index() + 1),
                Math.min(asked.last(), end.index()),
                asked.newestFirst());
        if (search.isExhausted()) {
            return new Found(List.of(), search);
        }
        long low = landmarks.batchHolding(search.first(), floor, end, storage.log());
        long high = landmarks.batchHolding(search.last(), floor, end, storage.log());
        long entriesABatch = search.clauses().isEmpty() ? (search.last() - search.first() + 1) / (high - low + 1) : 1;
        int most = (int) Math.min(Log.MOST_A_READ, 1 + (limit - 1) / Math.max(1, entriesABatch));
        Candidates candidates =
                candidates(index.new Visit(storage, floor.sequence() + 1, end.sequence()), search, low, high, most);
        List<Entry> entries = new ArrayList<>();
        Search rest = search;
        for (StoredBatch batch : read(storage.log(), candidates.batches(), search.newestFirst())) {
            landmarks.note(batch.position());
            Found found = Found.among(batch.open(storage.checkpoints()).entries(), rest, limit - entries.size());
            entries.addAll(found.entries());
            rest = found.rest();
            if (entries.size() == limit) {
                return new Found(entries, rest);
            }
        }
        return new Found(entries, candidates.areAll() ? rest.exhausted() : rest);
    }

    private record Candidates(List<Long> batches, boolean areAll) {}

    private static Candidates candidates(IndexReader.Visit visit, Search search, long low, long high, int most) {
        List<Long> batches = new ArrayList<>();
        int way = search.newestFirst() ? -1 : 1;
        long last = Segment.of(search.newestFirst() ? low : high);
        for (long segment = Segment.of(search.newestFirst() ? high : low); segment != last + way; segment += way) {
            long base = Segment.firstBatch(segment);
            if (visit.hasCostEnough()) {
                // Reading the batch at which the walk stops lets the search say where to go on.
                batches.add(search.newestFirst() ? Segment.lastBatch(segment) : base);
                return new Candidates(batches, false);
            }
            BitSet offsets = visit.candidates(segment, search.clauses());
            offsets.clear(0, (int) Math.max(0, low - base));
            offsets.clear((int) Math.min(Segment.BATCHES, high - base + 1), Segment.BATCHES);
            while (!offsets.isEmpty()) {
                if (batches.size() == most) {
                    return new Candidates(batches, false);
                }
                int offset = search.newestFirst() ? offsets.length() - 1 : offsets.nextSetBit(0);
                offsets.clear(offset);
                batches.add(base + offset);
            }
        }
        return new Candidates(batches, true);
    }

    private static List<StoredBatch> read(Log log, List<Long> sequences, boolean newestFirst) {
        List<StoredBatch> batches = Stages.await(log.read(sequences));
        if (batches.size() != sequences.size()) {
            throw new UnavailableException("the journal did not give all of batches " + sequences);
        }
        Comparator<StoredBatch> oldestFirst = Comparator.comparingLong(StoredBatch::sequence);
        return batches.stream()
                .sorted(newestFirst ? oldestFirst.reversed() : oldestFirst)
                .toList();
    }
}
