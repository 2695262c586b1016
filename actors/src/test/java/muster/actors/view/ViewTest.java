package muster.actors.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import muster.actors.time.FakeTicker;
import muster.persistence.Stages;
import muster.persistence.history.JournalReader;
import muster.persistence.history.MemoryJournal;
import muster.persistence.history.Scribe;
import muster.persistence.log.Annex;
import muster.persistence.log.Snapshot;
import muster.persistence.log.StoredBatch;
import muster.protocol.audit.Found;
import muster.protocol.audit.Search;
import muster.protocol.audit.Term;
import muster.protocol.journal.Entry;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ViewTest {
    private final MemoryJournal journal = new MemoryJournal();
    private final Scribe scribe = new Scribe(journal);
    private final View view = new View(Runnable::run, new FakeTicker());
    private final JournalHistory history = new JournalHistory(view, journal::storage);
    private final List<Long> seen = new ArrayList<>();

    @BeforeEach
    void open() {
        JournalReader reader = new JournalReader(journal.storage());
        view.listen(update -> update.entries().forEach(entry -> seen.add(entry.index())));
        view.open(
                Snapshot.EMPTY,
                new View.Source(
                        journal, Annex.NONE, () -> CompletableFuture.completedFuture(reader.latest(index -> {}))));
    }

    @AfterEach
    void close() {
        history.close();
    }

    private StoredBatch write(int jobs) {
        IntStream.range(0, jobs).forEach(n -> scribe.register("job-" + journal.batches.size()));
        return journal.batches.lastEntry().getValue();
    }

    @Test
    void aGapIsFilledFromTheLogAndARepeatIsIgnored() {
        StoredBatch first = write(1);
        CompletionStage<ClusterState> caughtUp = view.reached(200);
        view.offer(first);
        assertThat(caughtUp).isNotDone();

        view.offer(write(99));
        view.offer(first);

        assertThat(seen).isEqualTo(LongStream.rangeClosed(1, 200).boxed().toList());
        assertThat(caughtUp).isCompletedWithValue(scribe.snapshot().state());
    }

    @Test
    void aViewThatFellBehindRetentionStartsAgainFromACheckpoint() {
        write(40);
        journal.storage().checkpoints().save(scribe.snapshot());
        journal.dropThrough(40);
        List<Row> touched = new ArrayList<>();
        view.listen(update -> touched.addAll(update.rows()));

        view.expect(write(2).sequence());

        assertThat(view.snapshot()).isEqualTo(scribe.snapshot());
        assertThat(touched).contains(Table.JOB.row("default/job-0"));
    }

    @Test
    void theNearAndTheFarPastReadAlike() {
        view.offer(write(1200));

        for (long index : List.of(1L, 2399L)) {
            assertThat(Stages.await(history.entriesFrom(index, 2)))
                    .map(Entry::index)
                    .containsExactly(index, index + 1);
            assertThat(Stages.await(history.stateAt(index)).jobs().entities()).hasSize((int) (index + 1) / 2);
        }
        assertThat(Stages.await(history.entriesFrom(2401, 2))).isEmpty();
    }

    @Test
    void aStateReachedFromTheLastOneAskedForIsTheOneThatAReplayGives() {
        view.offer(write(1200));
        JournalReader reader = new JournalReader(journal.storage());

        for (long index : List.of(3L, 3L, 4L, 201L, 8L)) {
            assertThat(Stages.await(history.stateAt(index))).isEqualTo(reader.stateAt(index, reached -> {}));
        }
    }

    @Test
    void aSearchPassesFromMemoryIntoTheLogWithoutGapOrRepeat() {
        view.offer(write(1200));

        List<Long> seen = new ArrayList<>();
        for (Search rest = Search.backFrom(2400).with(Term.type("JobRegistered")); !rest.isExhausted(); ) {
            Found found = Stages.await(history.search(rest, 100));
            found.entries().forEach(entry -> seen.add(entry.index()));
            rest = found.rest();
        }

        assertThat(seen)
                .isEqualTo(LongStream.range(0, 1200).mapToObj(n -> 2399 - 2 * n).toList());
    }
}
