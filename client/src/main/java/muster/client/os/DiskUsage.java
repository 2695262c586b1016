package muster.client.os;

import com.sun.jna.Native;
import java.io.IOException;
import java.nio.file.Path;

/** How full a file system is. Sizes are in bytes. */
public record DiskUsage(long size, long used, long available, double inodesUsedPercent) {
    // Positions of the 64-bit fields of struct statvfs.
    private static final int BLOCK_SIZE = 1;
    private static final int BLOCKS = 2;
    private static final int BLOCKS_FREE = 3;
    private static final int BLOCKS_AVAILABLE = 4;
    private static final int INODES = 5;
    private static final int INODES_FREE = 6;

    public static DiskUsage of(Path path) throws IOException {
        long[] stat = new long[32];
        if (Libc.statvfs(Libc.text(path), stat) != 0) {
            throw Libc.failure("cannot measure " + path, Native.getLastError());
        }
        long block = stat[BLOCK_SIZE];
        return new DiskUsage(
                stat[BLOCKS] * block,
                (stat[BLOCKS] - stat[BLOCKS_FREE]) * block,
                stat[BLOCKS_AVAILABLE] * block,
                percent(stat[INODES] - stat[INODES_FREE], stat[INODES]));
    }

    public double usedPercent() {
        return percent(used, used + available);
    }

    private static double percent(long part, long whole) {
        return whole == 0 ? 0 : 100.0 * part / whole;
    }
}
