package muster.client.api;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import muster.client.logs.LogFiles;
import muster.client.os.ConfinedRoot;
import org.jspecify.annotations.Nullable;

/** {@code /v1/client/fs/logs}: a task's rotated files read as one, oldest first. */
final class LogRoute {
    private record Position(long number, long offset) {}

    private final Exchange exchange;
    private final ConfinedFiles files;
    private final LogFiles logs;
    private final boolean follow;

    LogRoute(Exchange exchange, ConfinedFiles files, String task) throws IOException {
        this.exchange = exchange;
        this.files = files;
        exchange.required("type");
        String stream = exchange.choice("type", "stdout", "stderr");
        logs = LogFiles.of(files.resolve(files.nameOf(files.folder().logs())), task, stream);
        follow = exchange.flag("follow", false);
    }

    void serve() throws IOException {
        NavigableMap<Long, Long> present = sizes();
        if (present.isEmpty()) {
            throw Refusal.notFound(
                    "no log files " + logs.prefix() + "N: the task has not started, or its logs are disabled");
        }
        Position start = start(present);
        // Without this bound, a read that does not follow would never catch up with a task that writes faster.
        long last = follow ? Long.MAX_VALUE : present.lastKey();
        FileStream stream = new FileStream(exchange, !exchange.flag("plain", false));
        for (Position at = start; at != null && at.number() <= last; ) {
            at = sendFile(at, stream);
        }
    }

    private NavigableMap<Long, Long> sizes() throws IOException {
        if (!Files.isDirectory(logs.folder())) {
            return new TreeMap<>();
        }
        try (ConfinedRoot.Held held = files.hold(logs.folder())) {
            return new LogFiles(held.path(), logs.prefix()).sizes();
        }
    }

    private Position start(NavigableMap<Long, Long> sizes) {
        long skipped = FileRoutes.startingPoint(
                exchange, sizes.values().stream().mapToLong(Long::longValue).sum());
        for (Map.Entry<Long, Long> file : sizes.headMap(sizes.lastKey()).entrySet()) {
            if (skipped < file.getValue()) {
                return new Position(file.getKey(), skipped);
            }
            skipped -= file.getValue();
        }
        return new Position(sizes.lastKey(), skipped);
    }

    /** Returns where to go on, or null at the end. */
    private @Nullable Position sendFile(Position at, FileStream stream) throws IOException {
        Path file = logs.file(at.number());
        SeekableByteChannel channel;
        try {
            channel = files.open(file);
        } catch (Refusal | NoSuchFileException rotatedAway) {
            return after(at);
        }
        try (channel) {
            channel.position(at.offset());
            while (true) {
                // Looked for first: once a later file exists, this one has all that it will ever have.
                Position next = after(at);
                stream.send(files.nameOf(file), channel, Long.MAX_VALUE);
                if (next != null || !follow || !Files.exists(logs.folder()) || !stream.awaitMore()) {
                    return next;
                }
            }
        }
    }

    private @Nullable Position after(Position at) throws IOException {
        Long number = sizes().higherKey(at.number());
        return number == null ? null : new Position(number, 0);
    }
}
