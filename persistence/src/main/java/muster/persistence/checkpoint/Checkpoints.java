package muster.persistence.checkpoint;

import java.io.ByteArrayInputStream;
import java.io.SequenceInputStream;
import java.lang.ref.WeakReference;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import muster.persistence.Stages;
import muster.persistence.codec.Codec;
import muster.persistence.keys.KeySource;
import muster.persistence.keys.RootKey;
import muster.persistence.log.Annex;
import muster.persistence.log.DamagedJournalException;
import muster.persistence.log.Position;
import muster.persistence.log.Snapshot;
import muster.protocol.journal.SnapshotRestored;
import muster.protocol.schema.Bytes;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** Saves and loads whole states, compressed, sealed and in chunks. Every method but {@link #find} blocks. */
public final class Checkpoints implements Annex {
    private static final int CHUNK_BYTES = 256 * 1024;

    private final CheckpointShelf shelf;
    private final KeySource keys;

    /** A restore that is sent again while its state loads costs no second load. */
    private WeakReference<@Nullable ClusterState> restored = new WeakReference<>(null);

    private long restoredNumber;

    public Checkpoints(CheckpointShelf shelf) {
        this(shelf, KeySource.NONE);
    }

    private Checkpoints(CheckpointShelf shelf, KeySource keys) {
        this.shelf = shelf;
        this.keys = keys;
    }

    public Checkpoints withKeys(KeySource other) {
        return new Checkpoints(shelf, other);
    }

    @Override
    public @Nullable RootKey find(String id) {
        return keys.find(id);
    }

    /** Those of the log, oldest first. */
    public List<Manifest> list() {
        return Stages.await(shelf.manifests()).stream()
                .filter(manifest -> !isStaged(manifest))
                .toList();
    }

    /** Those that were stored for a restore, whether or not it took place. Their time is when they were stored. */
    public List<Manifest> staged() {
        return Stages.await(shelf.manifests()).stream()
                .filter(Checkpoints::isStaged)
                .toList();
    }

    private static boolean isStaged(Manifest manifest) {
        return manifest.position().sequence() < 0;
    }

    public Manifest save(Snapshot snapshot) {
        return store(snapshot, activeIn(snapshot.state()));
    }

    /** Stores a state from elsewhere under the key of the present one, and returns the event that would restore it. */
    public SnapshotRestored stage(ClusterState state, ClusterState present, Instant now) {
        long number = ThreadLocalRandom.current().nextLong(Long.MIN_VALUE, 0);
        Manifest manifest =
                store(new Snapshot(new Position(number, state.index(), now, Bytes.EMPTY), state), activeIn(present));
        return new SnapshotRestored(number, manifest.chunks(), manifest.digest(), state.index(), state.time(), null);
    }

    private Manifest store(Snapshot snapshot, @Nullable RootKey key) {
        byte[] packed = Codec.STATES.pack(snapshot.state(), key);
        long sequence = snapshot.position().sequence();
        int chunks = 0;
        for (int from = 0; from < packed.length; from += CHUNK_BYTES) {
            byte[] chunk = Arrays.copyOfRange(packed, from, Math.min(packed.length, from + CHUNK_BYTES));
            Stages.await(shelf.putChunk(sequence, chunks++, Bytes.copyOf(chunk)));
        }
        Manifest manifest = new Manifest(snapshot.position(), chunks, Bytes.sha256(Bytes.copyOf(packed)));
        Stages.await(shelf.putManifest(manifest));
        return manifest;
    }

    @Override
    public synchronized ClusterState stateOf(SnapshotRestored restore) {
        ClusterState state = restoredNumber == restore.checkpoint() ? restored.get() : null;
        if (state == null) {
            Position position = new Position(
                    restore.checkpoint(), restore.snapshotIndex() + 1, restore.snapshotTime(), Bytes.EMPTY);
            state = load(new Manifest(position, restore.chunks(), restore.digest()))
                    .state();
            restored = new WeakReference<>(state);
            restoredNumber = restore.checkpoint();
        }
        return state;
    }

    public Snapshot load(Manifest manifest) {
        Position position = manifest.position();
        Bytes[] chunks = IntStream.range(0, manifest.chunks())
                .mapToObj(number -> Stages.await(shelf.chunk(position.sequence(), number))
                        .orElseThrow(() ->
                                new DamagedJournalException(position.index(), "its checkpoint lacks chunk " + number)))
                .toArray(Bytes[]::new);
        if (!Bytes.sha256(chunks).equals(manifest.digest())) {
            throw new DamagedJournalException(position.index(), "its checkpoint does not match its digest");
        }
        List<ByteArrayInputStream> streams = Arrays.stream(chunks)
                .map(chunk -> new ByteArrayInputStream(chunk.toArray()))
                .toList();
        return new Snapshot(
                position, Codec.STATES.unpack(new SequenceInputStream(Collections.enumeration(streams)), keys));
    }

    public void remove(Manifest manifest) {
        Stages.await(shelf.remove(manifest.position().sequence()));
    }

    /** Removes the chunks that an interrupted save or removal left, of checkpoints before that batch. */
    public void removeRemainsBefore(long sequence) {
        Stages.await(shelf.chunked()).stream()
                .filter(found -> found > 0 && found < sequence)
                .forEach(found -> Stages.await(shelf.remove(found)));
    }
}
