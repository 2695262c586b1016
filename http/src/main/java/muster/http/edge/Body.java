package muster.http.edge;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.GZIPOutputStream;
import org.apache.pekko.util.ByteString;
import org.jspecify.annotations.Nullable;

/** The encoded body of a reply. Any number of replies may share one, and it is compressed at most once. */
public final class Body {
    public static final Body EMPTY = new Body(new byte[0]);

    private static final int COMPRESSION_LEVEL = 3;

    private final byte[] content;
    private @Nullable CompletableFuture<ByteString> gzipped;

    private Body(byte[] content) {
        this.content = content;
    }

    /** Takes over the array, which nobody may change afterwards. */
    public static Body owning(byte[] content) {
        return new Body(content);
    }

    public static Body utf8(String text) {
        return new Body(text.getBytes(StandardCharsets.UTF_8));
    }

    public ByteString bytes() {
        return ByteString.fromArrayUnsafe(content);
    }

    public int size() {
        return content.length;
    }

    /** Tells bodies apart without keeping them. Two different checksums make up its 64 bits. */
    public long fingerprint() {
        CRC32 high = new CRC32();
        CRC32C low = new CRC32C();
        high.update(content);
        low.update(content);
        return high.getValue() << Integer.SIZE | low.getValue();
    }

    public synchronized CompletableFuture<ByteString> gzipped(Executor pool) {
        if (gzipped == null) {
            gzipped = CompletableFuture.supplyAsync(this::compress, pool);
        }
        return gzipped;
    }

    private ByteString compress() {
        ByteArrayOutputStream packed = new ByteArrayOutputStream(content.length / 16);
        try (OutputStream out = new QuickGzip(packed)) {
            out.write(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ByteString.fromArrayUnsafe(packed.toByteArray());
    }

    private static final class QuickGzip extends GZIPOutputStream {
        QuickGzip(OutputStream out) throws IOException {
            super(out, 16 * 1024);
            def.setLevel(COMPRESSION_LEVEL);
        }
    }
}
