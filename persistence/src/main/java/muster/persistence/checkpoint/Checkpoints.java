package muster.persistence.checkpoint;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import muster.persistence.cassandra.Stages;
import muster.persistence.codec.Codec;
import muster.persistence.log.DamagedJournalException;
import muster.persistence.log.Position;
import muster.persistence.log.Snapshot;
import muster.protocol.schema.Bytes;
import muster.protocol.view.ClusterState;

/** Saves and loads whole states, compressed and in chunks. Every method blocks. */
public final class Checkpoints {
    private static final int CHUNK_BYTES = 256 * 1024;

    private final CheckpointShelf shelf;

    public Checkpoints(CheckpointShelf shelf) {
        this.shelf = shelf;
    }

    /** Oldest first. */
    public List<Manifest> list() {
        return Stages.await(shelf.manifests());
    }

    public Manifest save(Snapshot snapshot) {
        byte[] packed = pack(snapshot.state());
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

    private static byte[] pack(ClusterState state) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        try {
            Codec.STATES.encode(state, new DeflaterOutputStream(packed, deflater));
        } finally {
            deflater.end();
        }
        return packed.toByteArray();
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
        try (InputStream unpacked =
                new InflaterInputStream(new SequenceInputStream(Collections.enumeration(streams)))) {
            return new Snapshot(position, Codec.STATES.decode(unpacked));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void remove(Manifest manifest) {
        Stages.await(shelf.remove(manifest.position().sequence()));
    }
}
