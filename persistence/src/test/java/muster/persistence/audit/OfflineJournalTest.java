package muster.persistence.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.OptionalLong;
import java.util.stream.IntStream;
import muster.persistence.history.MemoryJournal;
import muster.persistence.history.Scribe;
import muster.persistence.log.Annex;
import muster.persistence.log.Position;
import muster.persistence.log.Snapshot;
import muster.persistence.log.StoredBatch;
import muster.protocol.schema.Bytes;
import muster.protocol.view.ClusterState;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OfflineJournalTest {
    private final MemoryJournal journal = new MemoryJournal();
    private final Scribe scribe = new Scribe(journal);
    private final OfflineJournal offline = new OfflineJournal(journal.storage());

    @BeforeEach
    void writeAHundredBatchesOfTwoEntries() {
        for (int n = 1; n <= 100; n++) {
            Snapshot snapshot = scribe.register("job-" + n);
            if (n == 40) {
                journal.storage().checkpoints().save(snapshot);
            }
        }
    }

    private void assertDamaged(long index, String problem) {
        assertThat(offline.verify(reached -> {})).isInstanceOfSatisfying(Verification.Damaged.class, damaged -> {
            assertThat(damaged.index()).isEqualTo(index);
            assertThat(damaged.message()).contains("index " + index, problem);
        });
    }

    @Test
    void aWholeJournalIsSound() {
        assertThat(offline.verify(index -> {})).isEqualTo(new Verification.Sound(1, 200, 100, 1));
    }

    @Test
    void aChangedByteIsFoundByItsHash() {
        StoredBatch batch = journal.batches.get(7L);
        byte[] body = batch.body().toArray();
        body[body.length / 2] ^= 1;
        journal.batches.put(
                7L, new StoredBatch(batch.position(), batch.epoch(), batch.previousHash(), Bytes.copyOf(body)));

        assertDamaged(13, "does not match its hash");
    }

    @Test
    void aBatchThatWasRewrittenWithAFreshHashBreaksTheChainAfterIt() {
        Position before = journal.batches.get(6L).position();
        journal.batches.put(
                7L, StoredBatch.after(before, 2, journal.batches.get(7L).openAfter(before, Annex.NONE), null));

        assertDamaged(15, "follows another history");
    }

    @Test
    void aMissingBatchIsFound() {
        journal.batches.remove(50L);

        assertDamaged(99, "batch 50 is missing");
    }

    @Test
    void aHoleWiderThanOneReadIsNotTakenForTheEnd() {
        journal.batches.subMap(50L, 95L).clear();
        scribe.register("one-more");
        IntStream.range(0, 20).forEach(n -> scribe.register("late-" + n));

        assertDamaged(99, "batch 50 is missing");
    }

    @Test
    void aCheckpointThatDiffersFromTheReplayIsFound() {
        Position position = journal.batches.get(60L).position();
        journal.storage().checkpoints().save(new Snapshot(position, ClusterState.EMPTY));

        assertDamaged(120, "checkpoint differs");
    }

    @Test
    void aFullReplayTrustsNoCheckpoint() {
        journal.storage()
                .checkpoints()
                .save(new Snapshot(journal.batches.get(60L).position(), ClusterState.EMPTY));

        assertThat(offline.replayAll(index -> {})).isEqualTo(scribe.snapshot().state());
    }

    @Test
    void damageThatIsReadAheadDoesNotHideEarlierDamage() {
        journal.storage()
                .checkpoints()
                .save(new Snapshot(journal.batches.get(45L).position(), ClusterState.EMPTY));
        journal.batches.remove(47L);

        assertDamaged(90, "checkpoint differs");
    }

    @Test
    void replayStopsAtTheIndexAndRefusesTheFuture() {
        assertThat(offline.replay(OptionalLong.empty(), index -> {}))
                .isEqualTo(scribe.snapshot().state());
        assertThat(offline.replay(OptionalLong.of(82), index -> {}).jobs().entities())
                .hasSize(41);
        assertThatThrownBy(() -> offline.replay(OptionalLong.of(201), index -> {}))
                .hasMessage("index 201 is in the future: the journal ends at 200");
    }
}
