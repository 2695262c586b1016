package muster.client.artifact;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileStore;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import muster.client.discovery.run.Attempt;

/** Counts the bytes that one step of a fetch writes. It stops at its limit, and before the disk is full. */
final class Quota {
    private static final long LOOK_EVERY_BYTES = 8 << 20;
    private static final long MOST_RESERVE_BYTES = 2L << 30;
    private static final int RESERVE_DIVISOR = 20;
    private static final int BUFFER_BYTES = 64 << 10;

    private final FileStore disk;
    private final Attempt attempt;
    private final long limit;
    private final String limitName;
    private long written;
    private long nextLook;

    /** A limit of zero is none. */
    Quota(Path folder, Attempt attempt, long limit, String limitName) throws IOException {
        disk = Files.getFileStore(folder);
        this.attempt = attempt;
        this.limit = limit;
        this.limitName = limitName;
    }

    /** Refuses a total that is, or is announced to be, too large. */
    void check(long total) throws IOException {
        attempt.check();
        if (limit > 0 && total > limit) {
            throw new IOException("it is larger than %d bytes, %s".formatted(limit, limitName));
        }
        if (total >= nextLook) {
            nextLook = written + LOOK_EVERY_BYTES;
            long reserve = Math.min(MOST_RESERVE_BYTES, disk.getTotalSpace() / RESERVE_DIVISOR);
            if (disk.getUsableSpace() < reserve) {
                throw new IOException("it would fill the disk, of which %d MiB are kept free".formatted(reserve >> 20));
            }
        }
    }

    /** Checks a folder that another program fills, and from which files may vanish meanwhile. */
    synchronized void measure(Path tree) throws IOException {
        written = 0;
        Files.walkFileTree(tree, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                written += attributes.size();
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) {
                return FileVisitResult.CONTINUE;
            }
        });
        nextLook = 0;
        check(written);
    }

    /** Writes a new file, or replaces one that this fetch wrote. */
    void save(InputStream in, Path file) throws IOException {
        Files.deleteIfExists(file);
        try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
            byte[] buffer = new byte[BUFFER_BYTES];
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                written += count;
                check(written);
                out.write(buffer, 0, count);
            }
        }
    }
}
