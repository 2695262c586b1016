package muster.persistence.cassandra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import muster.persistence.Stages;
import muster.persistence.audit.OfflineJournal;
import muster.persistence.audit.Verification;
import muster.persistence.checkpoint.CassandraShelf;
import muster.persistence.checkpoint.CheckpointShelf;
import muster.persistence.embedded.EmbeddedCassandra;
import muster.persistence.embedded.JournalNode;
import muster.persistence.history.Archivist;
import muster.persistence.history.JournalReader;
import muster.persistence.history.Scribe;
import muster.persistence.history.Storage;
import muster.persistence.index.IndexShelf;
import muster.persistence.index.Indexer;
import muster.persistence.index.JournalSearch;
import muster.persistence.index.Segment;
import muster.persistence.lease.ClusterRecord;
import muster.persistence.lease.Incarnation;
import muster.persistence.lease.RecordStore;
import muster.persistence.log.Log;
import muster.persistence.log.Position;
import muster.persistence.log.StoredBatch;
import muster.protocol.audit.Found;
import muster.protocol.audit.Search;
import muster.protocol.audit.Term;
import muster.protocol.control.UnavailableException;
import muster.protocol.job.JobCommand;
import muster.protocol.job.JobId;
import muster.protocol.journal.Entry;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.NewerFormatException;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The three stores against a real Cassandra. Each test has a keyspace of its own. */
class CassandraStorageTest {
    private static final Incarnation ONE = new Incarnation("127.0.0.1", 4648, 1);
    private static final Incarnation OTHER = new Incarnation("127.0.0.1", 4658, -2);

    private static final String FIRST_COLUMNS = """
            audit_index.era bigint partition_key 0
            audit_index.bucket int clustering 0
            audit_index.segment bigint clustering 1
            audit_index.postings blob
            checkpoint_chunks.sequence bigint partition_key 0
            checkpoint_chunks.number int clustering 0
            checkpoint_chunks.data blob
            checkpoints.shelf int partition_key 0
            checkpoints.sequence bigint clustering 0
            checkpoints.last_index bigint
            checkpoints.time timestamp
            checkpoints.hash blob
            checkpoints.chunks int
            checkpoints.digest blob
            cluster.name text partition_key 0
            cluster.term bigint
            cluster.beat bigint
            cluster.state text
            cluster.host text
            cluster.port int
            cluster.uid bigint
            cluster.floor bigint
            log.part bigint partition_key 0
            log.sequence bigint clustering 0
            log.last_index bigint
            log.time timestamp
            log.hash blob
            log.epoch bigint
            log.previous_hash blob
            log.body blob
            log.bulky boolean static -1
            """;

    private static EmbeddedCassandra cassandra;

    @BeforeAll
    static void start(@TempDir Path folder) {
        cassandra = EmbeddedCassandra.start(JournalNode.onFreePorts(folder));
    }

    @AfterAll
    static void stop() {
        cassandra.kill();
    }

    private static JournalSettings keyspace(String name) {
        return JournalSettings.at(List.of(cassandra.contactPoint())).inKeyspace(name);
    }

    @Test
    void ofTwoLeadersOnlyOneGetsANumberAndAResendIsHarmless() {
        try (Storage storage = Storage.openForServer(keyspace("fenced"))) {
            Scribe scribe = new Scribe(storage.log());
            StoredBatch first = scribe.batchFor(JobCommand.Register.of(SampleJobs.service("a", 1), "one"), 1);
            StoredBatch rival = scribe.batchFor(JobCommand.Register.of(SampleJobs.service("b", 1), "two"), 2);

            assertThat(Stages.await(storage.log().append(first))).isEqualTo(first);
            assertThat(Stages.await(storage.log().append(rival))).isEqualTo(first);
            assertThat(Stages.await(storage.log().append(first))).isEqualTo(first);

            ClusterRecord taken = ClusterRecord.NONE.takenBy(ONE);
            ClusterRecord renewed = taken.next(ClusterRecord.State.HELD);
            RecordStore record = storage.record();
            assertThat(Stages.await(record.read())).isEqualTo(ClusterRecord.NONE);
            assertThat(Stages.await(record.replace(ClusterRecord.NONE, taken))).isEqualTo(taken);
            assertThat(Stages.await(record.replace(ClusterRecord.NONE, ClusterRecord.NONE.takenBy(OTHER))))
                    .isEqualTo(taken);
            assertThat(Stages.await(record.replace(taken, renewed))).isEqualTo(renewed);
            assertThat(Stages.await(record.replace(taken, taken.takenBy(OTHER))))
                    .isEqualTo(renewed);
            assertThat(Stages.await(record.read())).isEqualTo(renewed);
        }
    }

    @Test
    void retentionDropsWholePartitionsAndFencesALeaderThatSleptThroughIt() {
        try (Storage storage = Storage.openForServer(keyspace("retained"));
                Connection connection = Connection.open(keyspace("retained"))) {
            Scribe scribe = new Scribe(storage.log());
            StoredBatch sleepers = scribe.batchFor(JobCommand.Register.of(SampleJobs.service("late", 1), "id"), 1);
            IntStream.range(0, 270).forEach(n -> scribe.register("old-" + n));
            Archivist archivist = new Archivist(storage, Duration.ofHours(1));
            archivist.tend(scribe.snapshot(), scribe.now());
            scribe.advance(Duration.ofHours(2));
            IntStream.range(0, 5).forEach(n -> scribe.register("new-" + n));
            CheckpointShelf shelf = new CassandraShelf(connection);
            Stages.await(shelf.putChunk(100, 0, Bytes.utf8("of a save that was interrupted")));

            archivist.tend(scribe.snapshot(), scribe.now());

            assertThat(Stages.await(shelf.chunked())).containsExactlyInAnyOrder(270L, 275L);
            assertThat(Stages.await(storage.log().positionOf(255))).isEmpty();
            assertThat(Stages.await(storage.log().positionOf(256))).isPresent();
            assertThat(new JournalReader(storage).latest(index -> {})).isEqualTo(scribe.snapshot());
            assertThat(new OfflineJournal(storage).verify(index -> {}))
                    .isEqualTo(new Verification.Sound(541, 550, 5, 1));
            try (Storage sleeper = Storage.openExisting(keyspace("retained"))) {
                assertThat(Stages.await(sleeper.log().append(sleepers))).isNotEqualTo(sleepers);
            }
        }
    }

    @Test
    void smallBatchesComeByThePartitionAndTheLargestInPagesThatTheJournalsHeapHolds() {
        try (Storage storage = Storage.openForServer(keyspace("paged"))) {
            Log log = storage.log();
            List<StoredBatch> small =
                    LongStream.range(1, 256).mapToObj(n -> batchOf(n, 100)).toList();
            List<StoredBatch> large = LongStream.range(256, 356)
                    .mapToObj(n -> batchOf(n, n == 256 ? 100 : 2 << 20))
                    .toList();
            Stream.concat(small.stream(), large.stream()).forEach(batch -> Stages.await(log.append(batch)));

            assertThat(Stages.await(log.readFrom(1))).isEqualTo(small);
            assertThat(Stages.await(log.readFrom(256))).isEqualTo(large.subList(0, Log.MOST_A_READ));
            assertThat(new JournalReader(storage).batchesAfter(Position.START)).hasSize(355);
            assertThat(Stages.await(log.readFrom(356))).isEmpty();
            assertThat(Stages.await(log.append(batchOf(300, 1 << 20)))).isEqualTo(large.get(44));
        }
    }

    private static StoredBatch batchOf(long sequence, int bytes) {
        return new StoredBatch(
                new Position(sequence, sequence, Instant.EPOCH, Bytes.EMPTY),
                1,
                Bytes.EMPTY,
                Bytes.copyOf(new byte[bytes]));
    }

    @Test
    void theIndexIsStoredSearchedAndDropped() {
        try (Storage storage = Storage.openForServer(keyspace("indexed"))) {
            Scribe scribe = new Scribe(storage.log());
            IntStream.range(0, Segment.BATCHES + 5).forEach(n -> scribe.register("job-" + n));
            Position end = scribe.snapshot().position();
            new Indexer().catchUp(storage, end);
            List<Term> jobs = Stream.of("job-3", "job-300", "job-515")
                    .map(id -> Term.entity(new JobId("default", id).entity()))
                    .toList();

            Found found = new JournalSearch()
                    .step(
                            storage,
                            Search.backFrom(end.index()).withAny(jobs).with(Term.type("JobRegistered")),
                            10,
                            end);

            assertThat(found.entries()).extracting(Entry::index).containsExactly(1031L, 601L, 7L);
            IndexShelf shelf = storage.index();
            Stages.await(shelf.putSegment(1, Collections.nCopies(64, Bytes.utf8("later"))));
            assertThat(Stages.await(shelf.bucket(0, 63))).containsOnlyKeys(0L, 1L);
            Stages.await(shelf.dropSegments(0, 1));
            assertThat(Stages.await(shelf.bucket(0, 63))).containsOnlyKeys(1L);
            Stages.await(shelf.dropSegments(0, Segment.PER_ERA));
            assertThat(Stages.await(shelf.bucket(0, 63))).isEmpty();
        }
    }

    @Test
    void theTablesAreThoseOfTheFirstReleaseAndALaterReleasesAreLeftAlone() {
        JournalSettings settings = keyspace("frozen");
        Storage.openForServer(settings).close();
        try (Connection connection = Connection.open(settings)) {
            assertThat(columnsOf(connection)).containsAll(FIRST_COLUMNS.lines().toList());
            assertThat(connection.executeOnce(
                            "SELECT comment FROM system_schema.tables WHERE keyspace_name = 'frozen'"))
                    .extracting(table -> table.getString("comment"))
                    .containsOnly("muster-journal 1");

            connection.executeOnce("ALTER TABLE frozen.log WITH comment = 'muster-journal 2'");
            connection.executeOnce("DROP TABLE frozen.audit_index");
            List<String> later = columnsOf(connection);

            assertThatThrownBy(() -> Storage.openForServer(settings))
                    .isInstanceOf(NewerFormatException.class)
                    .hasMessageStartingWith("the journal in keyspace frozen has format 2, from a newer release");
            assertThatThrownBy(() -> Storage.openExisting(settings)).isInstanceOf(NewerFormatException.class);
            assertThat(columnsOf(connection)).isEqualTo(later);
        }
    }

    private static List<String> columnsOf(Connection connection) {
        return connection.executeOnce("SELECT * FROM system_schema.columns WHERE keyspace_name = 'frozen'").stream()
                .map(row -> "%s.%s %s %s %d"
                        .formatted(
                                row.getString("table_name"),
                                row.getString("column_name"),
                                row.getString("type"),
                                row.getString("kind"),
                                row.getInt("position"))
                        .replace(" regular -1", ""))
                .toList();
    }

    @Test
    void wrongSettingsAreNamed() {
        JournalSettings right = keyspace("absent");
        List<InetSocketAddress> points = right.contactPoints();

        assertThatThrownBy(() -> Storage.openExisting(right)).hasMessageEndingWith("has no journal in keyspace absent");
        assertThatThrownBy(() -> Storage.openForServer(new JournalSettings(points, "absent", "mars", 1, null, null)))
                .hasMessageEndingWith("has no data centre \"mars\", only [datacenter1]");
        assertThatThrownBy(() ->
                        Storage.openForServer(new JournalSettings(points, "absent", "datacenter1", 3, null, null)))
                .hasMessageEndingWith("has 1 of the 3 nodes that its replication needs");
        assertThatThrownBy(() -> keyspace("x; DROP KEYSPACE muster"))
                .hasMessageContaining("must be a lower-case letter");
    }

    @Test
    void aJournalThatIsNotThereIsNamedWithTheCause(@TempDir Path folder) {
        JournalNode nobody = JournalNode.onFreePorts(folder);

        assertThatThrownBy(() -> Storage.openForServer(JournalSettings.at(List.of(nobody.contactPoint()))))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContainingAll(":" + nobody.port(), "Connection refused");
    }
}
