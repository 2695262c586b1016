package muster.it.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import muster.persistence.audit.OfflineJournal;
import muster.persistence.audit.Verification;
import muster.persistence.checkpoint.Manifest;
import muster.persistence.checkpoint.SnapshotFile;
import muster.persistence.codec.Codec;
import muster.persistence.history.Archivist;
import muster.persistence.history.JournalReader;
import muster.persistence.history.MemoryJournal;
import muster.persistence.history.Storage;
import muster.persistence.index.Indexer;
import muster.persistence.index.JournalSearch;
import muster.persistence.keys.Keystore;
import muster.persistence.log.Position;
import muster.persistence.log.Snapshot;
import muster.protocol.audit.Search;
import muster.protocol.audit.Term;
import muster.protocol.job.JobId;
import muster.protocol.journal.Entry;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.NewerFormatException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a cluster of the first release stored still opens, and what a later release stores is left alone. */
class FrozenClusterTest {
    private static final Path FOLDER = Fixtures.FOLDER.resolve("cluster-1");

    private MemoryJournal journal;
    private Storage storage;
    private String state;

    @BeforeAll
    static void addIfAsked() throws IOException {
        if (Fixtures.ADDING && !Files.exists(FOLDER)) {
            SmallCluster.writeTo(Files.createDirectories(FOLDER));
        }
    }

    @BeforeEach
    void open() throws IOException {
        journal = SmallCluster.journalIn(FOLDER);
        storage = journal.storage().withKeys(new Keystore(FOLDER.resolve("keystore")));
        state = Files.readString(FOLDER.resolve("state.txt")).strip();
    }

    private String latest() {
        return Description.of(new JournalReader(storage).latest(index -> {}).state());
    }

    private List<Entry> registrationsOfWeb() {
        Position end = journal.batches.lastEntry().getValue().position();
        Search search = Search.backFrom(end.index())
                .with(Term.entity(new JobId("default", "web").entity()))
                .with(Term.type("JobRegistered"));
        return new JournalSearch().step(storage, search, 10, end).entries();
    }

    @Test
    void theKeyFileOpensTheCheckpointAndTheLog() {
        assertThat(state).contains(SmallCluster.SECRET);
        assertThat(latest()).isEqualTo(state);
        assertThat(new OfflineJournal(storage).verify(index -> {})).isEqualTo(new Verification.Sound(1, 517, 514, 1));

        journal.manifests.clear();
        assertThat(latest()).isEqualTo(state);
    }

    @Test
    void theAuditIndexLeadsToItsEntries() {
        assertThat(journal.segments).containsOnlyKeys(0L);
        assertThat(registrationsOfWeb()).extracting(Entry::index).containsExactly(515L, 4L);
    }

    @Test
    void theBackupOpensByItself() throws IOException {
        SnapshotFile backup = SnapshotFile.read(Files.readAllBytes(FOLDER.resolve("backup.snap")));

        assertThat(List.of(backup.region(), backup.release(), Description.of(backup.state())))
                .containsExactly("global", "first", state);
    }

    @Test
    void aNewerBatchIsRefusedAndIsNotTakenForDamage() {
        journal.appendFromALaterRelease();
        OfflineJournal offline = new OfflineJournal(storage);

        assertThatThrownBy(() -> offline.replay(OptionalLong.empty(), index -> {}))
                .hasMessage(
                        "a stored Batch has format 3, from a newer release of Muster: this one reads formats up to 2");
        assertThatThrownBy(() -> offline.verify(index -> {})).isInstanceOf(NewerFormatException.class);
    }

    @Test
    void aNewerCheckpointIsRefusedAndRetentionDropsNothingOnItsWord() {
        Position position = journal.manifests.firstEntry().getValue().position();
        Bytes newer = Bytes.copyOf(new byte[] {Codec.SEALED_FORMAT_VERSION + 1, 7, 7});
        journal.chunks.put(List.of(position.sequence(), 0L), newer);
        journal.manifests.put(position.sequence(), new Manifest(position, 1, Bytes.sha256(newer)));
        Map<?, ?> batches = Map.copyOf(journal.batches);

        assertThatThrownBy(this::latest).hasMessageContaining("ClusterState has format 3, from a newer release");
        assertThatThrownBy(() -> new Archivist(storage, Duration.ofHours(1))
                        .tend(Snapshot.EMPTY, position.time().plus(Duration.ofDays(1))))
                .isInstanceOf(NewerFormatException.class);
        assertThat(journal.batches).isEqualTo(batches);
        assertThat(journal.chunks.values()).containsExactly(newer);
    }

    @Test
    void aNewerAuditIndexIsNeitherUsedNorReplaced() {
        Bytes bucket = Bytes.copyOf(
                ByteBuffer.allocate(Integer.BYTES).putInt(Term.EDITION + 1).array());
        List<Bytes> newer = Collections.nCopies(journal.segments.get(0L).size(), bucket);
        journal.segments.put(0L, newer);

        new Indexer().catchUp(storage, journal.batches.lastEntry().getValue().position());

        assertThat(journal.segments.get(0L)).isEqualTo(newer);
        assertThat(registrationsOfWeb()).hasSize(2);
    }

    @Test
    void aNewerBackupIsRefused() throws IOException {
        byte[] file = Files.readAllBytes(FOLDER.resolve("backup.snap"));
        ByteBuffer.wrap(file).putInt("Muster snapshot\n".length(), SnapshotFile.FORMAT_VERSION + 1);

        assertThatThrownBy(() -> SnapshotFile.read(file))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("the snapshot has format 2, from a newer release");
    }

    @Test
    void aNewerKeyFileIsRefusedWhereADamagedOneIsReplaced(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve(Fixtures.KEY.id() + ".key"), "muster-key 2\nwrapped");

        assertThatThrownBy(() -> new Keystore(folder))
                .hasMessageStartingWith("the key file %s has format 2, from a newer release", file);
        assertThat(file).hasContent("muster-key 2\nwrapped");

        Files.writeString(file, "muster-key 1\ntorn");
        new Keystore(folder).add(Fixtures.KEY);
        assertThat(file).hasSameTextualContentAs(FOLDER.resolve("keystore").resolve(file.getFileName()));
    }
}
