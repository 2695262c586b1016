package muster.client.api;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import muster.client.os.ConfinedRoot;

/** {@code /v1/client/fs/ls}, {@code stat}, {@code cat}, {@code readat} and {@code stream}. */
record FileRoutes(Exchange exchange, ConfinedFiles files) {
    private static final int SNIFFED_BYTES = 512;
    private static final int MOST_ENTRIES = 100_000;

    private record Entry(String name, boolean isDir, long size, String fileMode, Instant modTime, String contentType) {}

    void list() throws IOException {
        Path folder = files.resolve(exchange.parameter("path").orElse("/"));
        List<Entry> entries = new ArrayList<>();
        try (ConfinedRoot.Held held = files.hold(folder)) {
            if (!Files.isDirectory(held.path())) {
                throw Refusal.badRequest(files.nameOf(folder) + " is not a directory");
            }
            try (DirectoryStream<Path> found = Files.newDirectoryStream(held.path())) {
                for (Path entry : found) {
                    if (entries.size() == MOST_ENTRIES) {
                        throw Refusal.badRequest(
                                "%s has more than %d entries".formatted(files.nameOf(folder), MOST_ENTRIES));
                    }
                    if (!folder.resolve(entry.getFileName())
                            .equals(files.folder().agentFolder())) {
                        entry(entry).ifPresent(entries::add);
                    }
                }
            }
        }
        entries.sort(Comparator.comparing(Entry::name));
        exchange.json(Entry.class, entries);
    }

    /** Empty if it has gone since it was listed. */
    private static Optional<Entry> entry(Path file) throws IOException {
        try {
            return Optional.of(describe(
                    file, Files.readAttributes(file, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS), ""));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    void stat() throws IOException {
        Path file = files.resolve(exchange.required("path"));
        try (ConfinedRoot.Held held = files.hold(file)) {
            PosixFileAttributes found = Files.readAttributes(held.path(), PosixFileAttributes.class);
            exchange.json(describe(file, found, found.isRegularFile() ? contentType(file) : ""));
        }
    }

    void cat() throws IOException {
        read(0, Long.MAX_VALUE);
    }

    /** A limit of 0 or -1 means the rest of the file. */
    void readAt() throws IOException {
        long limit = exchange.parameter("limit").equals(Optional.of("-1")) ? 0 : exchange.count("limit");
        read(exchange.count("offset"), limit == 0 ? Long.MAX_VALUE : limit);
    }

    private void read(long offset, long limit) throws IOException {
        Path file = files.resolve(exchange.required("path"));
        try (SeekableByteChannel channel = files.open(file)) {
            channel.position(Math.min(offset, channel.size()));
            new FileStream(exchange, false).send(files.nameOf(file), channel, limit);
        }
    }

    void stream() throws IOException {
        Path file = files.resolve(exchange.required("path"));
        String name = files.nameOf(file);
        boolean follow = exchange.flag("follow", true);
        Optional<Object> opened = identity(file);
        try (SeekableByteChannel channel = files.open(file)) {
            channel.position(startingPoint(exchange, channel.size()));
            FileStream stream = new FileStream(exchange, !exchange.flag("plain", false));
            do {
                if (channel.size() < channel.position()) {
                    stream.notice(name, "file truncated");
                    channel.position(0);
                }
                // A task that rotates a file of its own leaves another under the name.
                boolean deleted = !identity(file).equals(opened);
                stream.send(name, channel, Long.MAX_VALUE);
                if (deleted) {
                    stream.notice(name, "file deleted");
                    return;
                }
            } while (follow && stream.awaitMore());
        }
    }

    private static Optional<Object> identity(Path file) throws IOException {
        try {
            return Optional.of(Files.getAttribute(file, "fileKey", LinkOption.NOFOLLOW_LINKS));
        } catch (FileSystemException gone) {
            return Optional.empty();
        }
    }

    /** Where {@code origin} and {@code offset} point in data of this size. */
    static long startingPoint(Exchange exchange, long size) {
        long offset = Math.min(exchange.count("offset"), size);
        return exchange.choice("origin", "start", "end").equals("end") ? size - offset : offset;
    }

    private static Entry describe(Path file, PosixFileAttributes found, String contentType) {
        String kind = found.isDirectory() ? "d" : found.isSymbolicLink() ? "L" : found.isRegularFile() ? "-" : "?";
        return new Entry(
                file.getFileName().toString(),
                found.isDirectory(),
                found.size(),
                kind + PosixFilePermissions.toString(found.permissions()),
                found.lastModifiedTime().toInstant(),
                contentType);
    }

    private String contentType(Path file) throws IOException {
        ByteBuffer start = ByteBuffer.allocate(SNIFFED_BYTES);
        try (SeekableByteChannel channel = files.open(file)) {
            channel.read(start);
        }
        if (IntStream.range(0, start.position()).anyMatch(i -> start.get(i) == 0)) {
            return "application/octet-stream";
        }
        return file.toString().endsWith(".json") ? Exchange.JSON : Exchange.TEXT;
    }
}
