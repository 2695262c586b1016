package muster.client.artifact;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * Bounds what a tar reader takes in between entries. It keeps long names and extended headers in memory, and a small
 * download could claim a name of gigabytes.
 */
final class HeaderLimit extends FilterInputStream {
    private static final int MOST_BYTES = 4 << 20;

    private long left = MOST_BYTES;

    HeaderLimit(InputStream in) {
        super(in);
    }

    /** Allows the content of the entry that was just read, and the header of the next. */
    void allow(long contentBytes) {
        left = contentBytes + MOST_BYTES;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        left -= Math.max(0, count);
        if (left < 0) {
            throw new IOException("the archive has a header of more than %d MiB".formatted(MOST_BYTES >> 20));
        }
        return count;
    }
}
