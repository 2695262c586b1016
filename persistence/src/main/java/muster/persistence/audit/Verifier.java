package muster.persistence.audit;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import muster.persistence.Stages;
import muster.persistence.checkpoint.Manifest;
import muster.persistence.history.JournalReader;
import muster.persistence.history.Storage;
import muster.persistence.log.DamagedJournalException;
import muster.persistence.log.Position;
import muster.persistence.log.Snapshot;
import muster.protocol.fold.Fold;
import muster.protocol.journal.Batch;
import muster.protocol.journal.Entry;
import muster.protocol.journal.Write;
import muster.protocol.view.ClusterState;

/** Replays the journal from its floor, and checks indexes, hashes, each entity's chain of writes and checkpoints. */
final class Verifier {
    /** How many batches past an apparent end are looked for, at doubling distances, to tell an end from a hole. */
    private static final long FARTHEST_PROBE = 1 << 20;

    private final Storage storage;
    private final JournalReader reader;

    Verifier(Storage storage) {
        this.storage = storage;
        reader = new JournalReader(storage);
    }

    Verification verify(LongConsumer progress) {
        try {
            return replay(progress);
        } catch (DamagedJournalException e) {
            return new Verification.Damaged(e.index(), Stages.messageOf(e));
        }
    }

    private Verification replay(LongConsumer progress) {
        Snapshot snapshot = reader.oldest();
        Position floor = snapshot.position();
        Deque<Manifest> unchecked = storage.checkpoints().list().stream()
                .filter(manifest -> manifest.position().sequence() > floor.sequence())
                .collect(Collectors.toCollection(ArrayDeque::new));
        int checkpoints = unchecked.size();
        Fold fold = Fold.from(snapshot.state());
        Position end = floor;
        do {
            try (ReadAhead log = new ReadAhead(storage, end)) {
                for (ReadAhead.Opened next = log.next(); next != null; next = log.next()) {
                    check(next.batch(), fold);
                    end = next.position();
                    if (!unchecked.isEmpty() && unchecked.getFirst().position().sequence() == end.sequence()) {
                        ClusterState state = fold.state();
                        compare(unchecked.removeFirst(), new Snapshot(end, state));
                        fold = Fold.from(state);
                    }
                    progress.accept(end.index());
                }
            }
        } while (hasGrown(end, !unchecked.isEmpty()));
        return new Verification.Sound(floor.index() + 1, end.index(), end.sequence() - floor.sequence(), checkpoints);
    }

    private static void check(Batch batch, Fold fold) {
        Iterator<Entry> entries = batch.entries().iterator();
        long index = batch.firstIndex();
        for (Write write : batch.writes()) {
            if (write.follows() != fold.markOf(write.entity())) {
                throw new DamagedJournalException(
                        index, "a write of %s does not follow its last".formatted(write.entity()));
            }
            for (long end = index + write.eventCount(); index < end; index++) {
                try {
                    fold.add(entries.next());
                } catch (RuntimeException e) {
                    throw new DamagedJournalException(index, Stages.messageOf(e));
                }
            }
        }
    }

    private void compare(Manifest manifest, Snapshot replayed) {
        if (!storage.checkpoints().load(manifest).equals(replayed)) {
            throw new DamagedJournalException(manifest.position().index(), "its checkpoint differs from the replay");
        }
    }

    /** Whether a running leader has appended meanwhile. Anything else past the end means that batches are missing. */
    private boolean hasGrown(Position end, boolean checkpointBeyond) {
        boolean anythingBeyond = checkpointBeyond;
        for (long distance = 2; distance <= FARTHEST_PROBE && !anythingBeyond; distance *= 2) {
            anythingBeyond = exists(end.sequence() + distance);
        }
        if (anythingBeyond && !exists(end.sequence() + 1)) {
            throw new DamagedJournalException(end.index() + 1, "batch %d is missing".formatted(end.sequence() + 1));
        }
        return anythingBeyond;
    }

    private boolean exists(long sequence) {
        return Stages.await(storage.log().positionOf(sequence)).isPresent();
    }
}
