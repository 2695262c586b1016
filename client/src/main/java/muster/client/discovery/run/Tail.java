package muster.client.discovery.run;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The last bytes of an output of any length. */
public final class Tail {
    private static final int CHUNK_BYTES = 16 * 1024;
    private static final int MOST_CHUNKS_AT_ONCE = 16;

    private final int limit;
    private byte[] kept = new byte[0];

    public Tail(int limit) {
        this.limit = limit;
    }

    /** Takes some of what can be read without waiting. */
    void take(InputStream in) throws IOException {
        for (int chunks = 0; chunks < MOST_CHUNKS_AT_ONCE && in.available() > 0; chunks++) {
            byte[] chunk = in.readNBytes(Math.min(in.available(), CHUNK_BYTES));
            write(chunk, chunk.length);
        }
    }

    /** Takes the first {@code count} bytes of the chunk. */
    public void write(byte[] chunk, int count) {
        int fresh = Math.min(count, limit);
        int old = Math.min(kept.length, limit - fresh);
        byte[] joined = Arrays.copyOfRange(kept, kept.length - old, kept.length + fresh);
        System.arraycopy(chunk, count - fresh, joined, old, fresh);
        kept = joined;
    }

    public String text() {
        return new String(kept, StandardCharsets.UTF_8);
    }
}
