package muster.persistence.index;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import muster.persistence.history.Archivist;
import muster.persistence.history.MemoryJournal;
import muster.persistence.history.Scribe;
import muster.persistence.history.Storage;
import muster.persistence.keys.KeySource;
import muster.persistence.log.Position;
import muster.protocol.audit.Found;
import muster.protocol.audit.Search;
import muster.protocol.audit.Term;
import muster.protocol.job.JobCommand;
import muster.protocol.job.JobId;
import muster.protocol.journal.Entry;
import muster.protocol.schema.Bytes;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JournalSearchTest {
    private static final int JOBS = 700;

    private final MemoryJournal journal = new MemoryJournal();
    private final AtomicInteger calls = new AtomicInteger();
    private final Storage storage = journal.through(call -> {
        calls.incrementAndGet();
        return call.get();
    });
    private final Scribe scribe = new Scribe(journal);
    private final JournalSearch finder = new JournalSearch();
    private int written;

    enum IndexState {
        WHOLE,
        ABSENT,
        HOLED,
        OF_ANOTHER_EDITION
    }

    @ParameterizedTest
    @EnumSource
    void aSearchFindsWhatAScanWouldWhateverTheStateOfTheIndex(IndexState state) {
        write(6 * Segment.BATCHES + 40);
        new Indexer().catchUp(storage, end());
        switch (state) {
            case WHOLE -> assertThat(journal.segments).hasSize(6);
            case ABSENT -> journal.segments.clear();
            case HOLED -> journal.segments.remove(2L);
            case OF_ANOTHER_EDITION ->
                journal.segments.put(3L, Collections.nCopies(Postings.BUCKETS, Bytes.copyOf(new byte[4])));
        }
        List<Entry> all = scan();
        Random random = new Random(state.name().hashCode());

        for (int i = 0; i < 24; i++) {
            long first = i < 8 ? 1 : random.nextLong(1, end().index());
            long last = i < 8 ? end().index() : random.nextLong(first, end().index() + 5);
            Search range = new Search(List.of(), first, last, i / 4 % 2 == 0);
            Search search = switch (i % 4) {
                case 0 -> range;
                case 1 -> range.with(job(random.nextInt(JOBS)));
                case 2 -> range.with(Term.type("JobRegistered")).withAny(List.of(job(1), job(2)));
                default -> range.with(Term.actor("nobody"));
            };
            List<Long> expected = new ArrayList<>(
                    all.stream().filter(search::matches).map(Entry::index).toList());
            if (search.newestFirst()) {
                Collections.reverse(expected);
            }
            assertThat(find(search, 1 + random.nextInt(99))).as("%s", search).isEqualTo(expected);
        }
    }

    @Test
    void anIndexedSearchReadsNextToNothingOfTheLog() {
        write(6 * Segment.BATCHES - 1);
        new Indexer().catchUp(storage, end());
        calls.set(0);

        assertThat(find(Search.between(1, end().index()).with(job(9)), 100)).hasSize(10);
        assertThat(calls).hasValueLessThan(5);
    }

    @Test
    void aNewLeaderFillsInWhatIsMissingAndLeavesTheRest() {
        write(3 * Segment.BATCHES);
        new Indexer().catchUp(storage, end());
        List<Bytes> kept = journal.segments.get(0L);
        List<Bytes> lost = journal.segments.remove(1L);

        new Indexer().catchUp(storage, end());

        assertThat(journal.segments.get(0L)).isSameAs(kept);
        assertThat(journal.segments.get(1L)).isEqualTo(lost);
    }

    @Test
    void theIndexAndItsAnswersFollowRetention() {
        Archivist archivist = new Archivist(storage, Duration.ofHours(1));
        Indexer indexer = new Indexer();
        write(Segment.BATCHES + 100);
        indexer.catchUp(storage, end());
        archivist.tend(scribe.snapshot(), scribe.now());
        long floor = end().index();
        scribe.advance(Duration.ofHours(2));
        write(JOBS);

        archivist.tend(scribe.snapshot(), scribe.now());
        indexer.followRetention(storage);
        indexer.catchUp(storage, end());

        assertThat(journal.segments).containsOnlyKeys(1L);
        assertThat(find(Search.between(1, end().index()).with(job(550)), 10))
                .hasSize(2)
                .allMatch(index -> index > floor);
    }

    private void write(int batches) {
        IntStream.range(0, batches)
                .map(any -> written++)
                .forEach(n -> scribe.write(JobCommand.Register.of(
                        SampleJobs.service("job-" + n % JOBS, 1 + n / JOBS), "evaluation-" + n)));
    }

    private static Term job(int number) {
        return Term.entity(new JobId("default", "job-" + number).entity());
    }

    private Position end() {
        return scribe.snapshot().position();
    }

    private List<Entry> scan() {
        return journal.batches.values().stream()
                .flatMap(batch -> batch.decode(KeySource.NONE).entries().stream())
                .toList();
    }

    private List<Long> find(Search search, int limit) {
        List<Long> indexes = new ArrayList<>();
        for (Search rest = search; !rest.isExhausted(); ) {
            Found found = finder.step(storage, rest, limit, end());
            assertThat(found.entries()).hasSizeLessThanOrEqualTo(limit);
            found.entries().forEach(entry -> indexes.add(entry.index()));
            rest = found.rest();
        }
        return indexes;
    }
}
