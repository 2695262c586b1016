package muster.client.discovery.run;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The last bytes of an output of any length. */
final class Tail {
    private static final int CHUNK_BYTES = 16 * 1024;
    private static final int MOST_CHUNKS_AT_ONCE = 16;

    private final int limit;
    private byte[] kept = new byte[0];

    Tail(int limit) {
        this.limit = limit;
    }

    /** Takes some of what can be read without waiting. */
    void take(InputStream in) throws IOException {
        for (int chunks = 0; chunks < MOST_CHUNKS_AT_ONCE && in.available() > 0; chunks++) {
            byte[] chunk = in.readNBytes(Math.min(in.available(), CHUNK_BYTES));
            int fresh = Math.min(chunk.length, limit);
            int old = Math.min(kept.length, limit - fresh);
            byte[] joined = Arrays.copyOfRange(kept, kept.length - old, kept.length + fresh);
            System.arraycopy(chunk, chunk.length - fresh, joined, old, fresh);
            kept = joined;
        }
    }

    String text() {
        return new String(kept, StandardCharsets.UTF_8);
    }
}
