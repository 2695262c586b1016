package muster.persistence.history;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.LongConsumer;
import muster.persistence.Stages;
import muster.persistence.checkpoint.Checkpoints;
import muster.persistence.checkpoint.Manifest;
import muster.persistence.log.DamagedJournalException;
import muster.persistence.log.Log;
import muster.persistence.log.Position;
import muster.persistence.log.Snapshot;
import muster.persistence.log.StoredBatch;
import muster.protocol.control.BeforeRetentionException;
import muster.protocol.fold.Fold;
import muster.protocol.journal.Entry;
import muster.protocol.view.ClusterState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Rebuilds states from checkpoints and the log. Every method blocks. */
public final class JournalReader {
    private static final Logger LOG = LoggerFactory.getLogger(JournalReader.class);

    private final Log log;
    private final Checkpoints checkpoints;

    public JournalReader(Storage storage) {
        log = storage.log();
        checkpoints = storage.checkpoints();
    }

    /** The position before the oldest entry that is kept. */
    public Position floor() {
        long floor = Stages.await(log.floor());
        return floor == 0 ? Position.START : manifestAt(floor).position();
    }

    /** The state before the oldest entry that is kept. */
    public Snapshot oldest() {
        long floor = Stages.await(log.floor());
        return floor == 0 ? Snapshot.EMPTY : checkpoints.load(manifestAt(floor));
    }

    private Manifest manifestAt(long sequence) {
        return checkpoints.list().stream()
                .filter(manifest -> manifest.position().sequence() == sequence)
                .findFirst()
                .orElseThrow(() -> new DamagedJournalException(
                        1, "the checkpoint at batch %d, where retention begins, is missing".formatted(sequence)));
    }

    public Snapshot latest(LongConsumer progress) {
        Snapshot snapshot = checkpointUpTo(Long.MAX_VALUE);
        for (StoredBatch batch : batchesAfter(snapshot.position())) {
            snapshot = snapshot.followedBy(batch, checkpoints);
            progress.accept(snapshot.position().index());
        }
        return snapshot;
    }

    /** The state after the entry at {@code index}, or the latest one if the journal ends before it. */
    public ClusterState stateAt(long index, LongConsumer progress) {
        Position floor = floor();
        if (index < floor.index()) {
            throw new BeforeRetentionException(index, floor.index() + 1);
        }
        Snapshot start = checkpointUpTo(index);
        Fold fold = Fold.from(start.state());
        Position position = start.position();
        for (StoredBatch batch : batchesAfter(position)) {
            if (position.index() >= index) {
                break;
            }
            for (Entry entry : batch.openAfter(position, checkpoints).entries()) {
                if (entry.index() <= index) {
                    fold.add(entry);
                }
            }
            position = batch.position();
            progress.accept(Math.min(index, position.index()));
        }
        return fold.state();
    }

    /** A damaged checkpoint costs only time, since the one before it and the log say the same. */
    private Snapshot checkpointUpTo(long index) {
        long floor = Stages.await(log.floor());
        List<Manifest> manifests = new ArrayList<>(checkpoints.list());
        Collections.reverse(manifests);
        for (Manifest manifest : manifests) {
            if (manifest.position().index() <= index && manifest.position().sequence() > floor) {
                try {
                    return checkpoints.load(manifest);
                } catch (DamagedJournalException e) {
                    LOG.warn("{}; reading an earlier one", e.getMessage());
                }
            }
        }
        return oldest();
    }

    /** For a reader that does not know where the log ends: it reads on from the last checkpoint before the time. */
    public long indexAt(Instant time) {
        Position position = floor();
        for (Manifest manifest : checkpoints.list()) {
            if (manifest.position().sequence() > position.sequence()
                    && !manifest.position().time().isAfter(time)) {
                position = manifest.position();
            }
        }
        for (StoredBatch batch : batchesAfter(position)) {
            if (batch.position().time().isAfter(time)) {
                break;
            }
            position = batch.position();
        }
        return position.index();
    }

    /** Every batch to the log's end. */
    public Iterable<StoredBatch> batchesAfter(Position position) {
        return () -> new LogCursor(log, position.sequence() + 1);
    }
}
