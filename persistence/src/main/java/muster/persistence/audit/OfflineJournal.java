package muster.persistence.audit;

import java.time.Instant;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import muster.persistence.cassandra.JournalSettings;
import muster.persistence.history.JournalReader;
import muster.persistence.history.Storage;
import muster.persistence.log.Position;
import muster.persistence.log.Snapshot;
import muster.protocol.fold.Fold;
import muster.protocol.view.ClusterState;

/** Reads a journal with no server running. Every method blocks, and nothing is written. */
public final class OfflineJournal implements AutoCloseable {
    private final Storage storage;
    private final JournalReader reader;

    public OfflineJournal(Storage storage) {
        this.storage = storage;
        reader = new JournalReader(storage);
    }

    /** Throws {@link UnavailableException} if there is no journal to be reached. */
    public static OfflineJournal open(JournalSettings settings) {
        return new OfflineJournal(Storage.openExisting(settings));
    }

    /**
     * The state at an index, or at the journal's end.
     *
     * @param progress told of each index reached
     * @throws IllegalArgumentException if the index is in the future
     * @throws BeforeRetentionException if it is no longer kept
     * @throws DamagedJournalException if the journal is not whole up to it
     */
    public ClusterState replay(OptionalLong at, LongConsumer progress) {
        ClusterState state = reader.stateAt(at.orElse(Long.MAX_VALUE), progress);
        if (at.isPresent() && state.index() < at.getAsLong() && !endsAfter(at.getAsLong())) {
            throw new IllegalArgumentException(
                    "index %d is in the future: the journal ends at %d".formatted(at.getAsLong(), state.index()));
        }
        return state;
    }

    /** The state after the last entry that was made by then. Throws as the other does. */
    public ClusterState replay(Instant time, LongConsumer progress) {
        Position floor = reader.floor();
        if (floor.sequence() > 0 && time.isBefore(floor.time())) {
            throw new IllegalArgumentException(
                    "%s is before retention: the oldest index kept is %d".formatted(time, floor.index() + 1));
        }
        return reader.stateAt(reader.indexAt(time), progress);
    }

    /** The state at the journal's end, from the oldest entry that is kept and with no later checkpoint's help. */
    public ClusterState replayAll(LongConsumer progress) {
        Snapshot oldest = reader.oldest();
        Fold fold = Fold.from(oldest.state());
        try (ReadAhead log = new ReadAhead(storage, oldest.position())) {
            for (ReadAhead.Opened next = log.next(); next != null; next = log.next()) {
                next.batch().entries().forEach(fold::add);
                progress.accept(next.position().index());
            }
        }
        return fold.state();
    }

    /** A restore can skip indexes. */
    private boolean endsAfter(long index) {
        return reader.latest(reached -> {}).position().index() > index;
    }

    public Verification verify(LongConsumer progress) {
        return new Verifier(storage).verify(progress);
    }

    @Override
    public void close() {
        storage.close();
    }
}
