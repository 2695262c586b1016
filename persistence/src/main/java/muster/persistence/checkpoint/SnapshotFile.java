package muster.persistence.checkpoint;

import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Objects;
import muster.persistence.Stages;
import muster.persistence.codec.Codec;
import muster.persistence.keys.RootKey;
import muster.protocol.schema.NewerFormatException;
import muster.protocol.view.ClusterState;

/**
 * A whole state as one file, which alone restores it. The secrets are sealed with a key made for the file and kept in
 * it, so the file opens nothing else of the journal.
 *
 * <p>The bytes are a fixed line, the format's version, the header's length, the header, the state as in a checkpoint,
 * and the SHA-256 of all that.
 *
 * @param release that of Muster which wrote it
 */
public record SnapshotFile(String region, String release, ClusterState state) {
    public static final int FORMAT_VERSION = 1;

    private static final byte[] MAGIC = "Muster snapshot\n".getBytes(StandardCharsets.US_ASCII);
    private static final int DIGEST_BYTES = 32;
    private static final int HEADER_START = MAGIC.length + 2 * Integer.BYTES;
    private static final Codec<Header> HEADERS = new Codec<>(Header.class, 104);

    /** Leaves an index room to grow after a restore. */
    private static final long HIGHEST_INDEX = 1L << 52;

    record Header(String region, String release, RootKey key) {}

    public byte[] write() {
        RootKey key = RootKey.generate();
        byte[] header = HEADERS.encode(new Header(region, release, key));
        byte[] body = Codec.STATES.pack(state, key);
        ByteBuffer file = ByteBuffer.allocate(HEADER_START + header.length + body.length + DIGEST_BYTES)
                .put(MAGIC)
                .putInt(FORMAT_VERSION)
                .putInt(header.length)
                .put(header)
                .put(body);
        // The array is the buffer's own, from its start.
        @SuppressWarnings("ByteBufferBackingArray")
        byte[] bytes = file.array();
        file.put(digestOf(bytes));
        return bytes;
    }

    /** Throws {@link IllegalArgumentException}, with the cause, for anything but a whole snapshot of a known format. */
    public static SnapshotFile read(byte[] file) {
        if (file.length < HEADER_START + DIGEST_BYTES
                || !Arrays.equals(file, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
            boolean gzip = file.length > 1 && file[0] == 0x1f && file[1] == (byte) 0x8b;
            throw new IllegalArgumentException(
                    "this is not a snapshot of Muster's" + (gzip ? ": those of Nomad cannot be read" : ""));
        }
        ByteBuffer numbers = ByteBuffer.wrap(file, MAGIC.length, 2 * Integer.BYTES);
        int version = numbers.getInt();
        if (version != FORMAT_VERSION) {
            throw new IllegalArgumentException(
                    version > FORMAT_VERSION
                            ? NewerFormatException.ofFormat("the snapshot", version, FORMAT_VERSION)
                                    .getMessage()
                            : "the snapshot is damaged: it has no format");
        }
        int end = file.length - DIGEST_BYTES;
        if (!Arrays.equals(file, end, file.length, digestOf(file), 0, DIGEST_BYTES)) {
            throw new IllegalArgumentException("the snapshot is damaged or cut short: it does not match its checksum");
        }
        try {
            int bodyStart = HEADER_START + numbers.getInt();
            Objects.checkFromToIndex(HEADER_START, bodyStart, end);
            Header header = HEADERS.decode(Arrays.copyOfRange(file, HEADER_START, bodyStart));
            ClusterState state =
                    Codec.STATES.unpack(new ByteArrayInputStream(file, bodyStart, end - bodyStart), id -> header.key());
            Objects.checkIndex(state.index(), HIGHEST_INDEX);
            return new SnapshotFile(header.region(), header.release(), state);
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("the snapshot cannot be read: " + Stages.messageOf(e), e);
        }
    }

    private static byte[] digestOf(byte[] file) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(file, 0, file.length - DIGEST_BYTES);
            return digest.digest();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
