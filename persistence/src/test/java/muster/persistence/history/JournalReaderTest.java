package muster.persistence.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import muster.persistence.index.JournalSearch;
import muster.persistence.log.DamagedJournalException;
import muster.persistence.log.Position;
import muster.protocol.control.BeforeRetentionException;
import muster.protocol.control.MemoryCluster;
import muster.protocol.schema.Bytes;
import muster.protocol.view.ClusterState;
import org.junit.jupiter.api.Test;

class JournalReaderTest {
    private static final Duration RETENTION = Duration.ofDays(1);

    private final MemoryJournal journal = new MemoryJournal();
    private final Storage storage = journal.storage();
    private final Scribe scribe = new Scribe(journal);
    private final JournalReader reader = new JournalReader(storage);
    private final Archivist archivist = new Archivist(storage, RETENTION);

    private void registerOneAMinute(int from, int until) {
        for (int n = from; n < until; n++) {
            scribe.advance(Duration.ofMinutes(1));
            scribe.register("job-" + n);
        }
    }

    private Position end() {
        return scribe.snapshot().position();
    }

    @Test
    void aCheckpointAndTheTailGiveWhatTheWholeLogGives() {
        registerOneAMinute(0, 50);
        storage.checkpoints().save(scribe.snapshot());
        registerOneAMinute(50, 100);
        journal.batches.headMap(50L, true).clear();

        assertThat(reader.latest(index -> {})).isEqualTo(scribe.snapshot());
    }

    @Test
    void aDamagedCheckpointIsPassedOverForTheLog() {
        registerOneAMinute(0, 5);
        storage.checkpoints().save(scribe.snapshot());
        journal.chunks.replaceAll((key, chunk) -> Bytes.utf8("rot"));

        assertThat(reader.latest(index -> {})).isEqualTo(scribe.snapshot());
    }

    @Test
    void thePastCanBeRebuiltToTheMiddleOfABatch() {
        registerOneAMinute(0, 3);

        ClusterState then = reader.stateAt(3, index -> {});

        assertThat(then.jobs().entities()).containsOnlyKeys("default/job-0", "default/job-1");
        assertThat(then.jobs().evaluations()).hasSize(1);
    }

    @Test
    void aTimeNamesTheLastEntryMadeByThen() {
        registerOneAMinute(0, 100);

        archivist.tend(scribe.snapshot(), scribe.now());
        JournalSearch finder = new JournalSearch();

        Map.of(0, 0L, 599, 18L, 600, 20L, 601, 20L, 5999, 198L, 9999, 200L).forEach((seconds, index) -> {
            Instant time = MemoryCluster.START.plusSeconds(seconds);
            assertThat(reader.indexAt(time)).isEqualTo(index);
            assertThat(finder.indexAt(journal.storage(), time, end())).isEqualTo(index);
        });
    }

    @Test
    void retentionDropsOnlyWhatAnOldEnoughCheckpointCovers() {
        registerOneAMinute(0, 10);
        archivist.tend(scribe.snapshot(), scribe.now());
        Instant firstCheckpoint = scribe.now();
        registerOneAMinute(10, 100);

        archivist.tend(scribe.snapshot(), firstCheckpoint.plus(RETENTION));
        assertThat(reader.floor()).isEqualTo(Position.START);

        archivist.tend(scribe.snapshot(), firstCheckpoint.plus(RETENTION).plusSeconds(1));
        assertThat(journal.batches.firstKey()).isEqualTo(11);
        assertThat(reader.latest(index -> {})).isEqualTo(scribe.snapshot());
        assertThat(reader.stateAt(20, index -> {}).jobs().entities()).hasSize(10);
        assertThatThrownBy(() -> reader.stateAt(19, index -> {}))
                .isInstanceOf(BeforeRetentionException.class)
                .hasMessageContaining("oldest index kept is 21");
    }

    @Test
    void retentionKeepsTheLogIfItsCheckpointDoesNotOpen() {
        registerOneAMinute(0, 10);
        archivist.tend(scribe.snapshot(), scribe.now());
        journal.chunks.clear();

        assertThatThrownBy(() -> archivist.tend(scribe.snapshot(), scribe.now().plus(Duration.ofDays(2))))
                .isInstanceOf(DamagedJournalException.class);
        assertThat(journal.batches).hasSize(10);
    }

    @Test
    void aJournalThatHasNotGrownGetsNoSecondCheckpoint() {
        registerOneAMinute(0, 10);
        archivist.tend(scribe.snapshot(), scribe.now());
        registerOneAMinute(10, 20);

        archivist.tend(scribe.snapshot(), scribe.now());

        assertThat(journal.manifests).containsOnlyKeys(10L);
    }
}
