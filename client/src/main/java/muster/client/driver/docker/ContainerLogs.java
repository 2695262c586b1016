package muster.client.driver.docker;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import muster.client.driver.docker.engine.Call;
import muster.client.driver.docker.engine.Engine;
import muster.client.driver.docker.engine.EngineRefusal;
import muster.client.driver.docker.engine.Frames;
import muster.client.driver.docker.engine.Request;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies a container's output from the engine's log into the task's pipes, from where the last agent stopped. */
final class ContainerLogs implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(ContainerLogs.class);
    private static final Duration BETWEEN_TRIES = Duration.ofSeconds(1);
    /** Most likely its log driver cannot be read back. */
    private static final Duration AFTER_REFUSAL = Duration.ofSeconds(30);

    private final Engine engine;
    private final ContainerRecord container;
    private final Path cursorFile;
    private final CountDownLatch ended = new CountDownLatch(1);
    private @Nullable Call following;
    private volatile boolean leaving;

    ContainerLogs(Engine engine, ContainerRecord container, Path folder) {
        this.engine = engine;
        this.container = container;
        cursorFile = folder.resolve("log-cursor");
    }

    /** Returns once the container has {@linkplain #finish ended} and all its output is copied. */
    @Override
    public void run() {
        // Opened for reading too, which never waits for the other end.
        try (FileChannel out = FileChannel.open(Path.of(container.stdout()), READ, WRITE);
                FileChannel err = FileChannel.open(Path.of(container.stderr()), READ, WRITE);
                LogCursor cursor = new LogCursor(cursorFile)) {
            Frames.Sink sink = (stream, message) -> {
                cursor.skipCopied(stream, container.terminal() ? 0 : takeSecond(message), message);
                if (message.hasRemaining()) {
                    while (message.hasRemaining()) {
                        (stream == Frames.STDOUT ? out : err).write(message);
                    }
                    cursor.save();
                }
            };
            Duration pause = Duration.ZERO;
            while (!ended.await(pause.toMillis(), TimeUnit.MILLISECONDS)) {
                pause = follow(cursor, sink);
            }
            // An engine may stop following before it has sent the last lines.
            if (!leaving) {
                copy(cursor, sink, false);
            }
        } catch (IOException e) {
            LOG.warn("The output of container {} is not collected: {}", container.id(), e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns how long to wait before following again. */
    private Duration follow(LogCursor cursor, Frames.Sink sink) {
        try {
            if (container.terminal()) {
                // Its output bears no times, so it is counted from the start of what the engine still has.
                copy(cursor, sink, false);
                cursor.forgetDropped(Frames.STDOUT);
            }
            copy(cursor, sink, true);
        } catch (EngineRefusal e) {
            LOG.debug("The engine withholds the output of container {}: {}", container.id(), e.getMessage());
            return AFTER_REFUSAL;
        } catch (IOException e) {
            LOG.debug("Lost the output of container {} for now: {}", container.id(), e.toString());
        }
        return BETWEEN_TRIES;
    }

    private void copy(LogCursor cursor, Frames.Sink sink, boolean follow) throws IOException {
        Request request = Request.get("containers", container.id(), "logs")
                .with("stdout", true)
                .with("stderr", true)
                .with("follow", follow)
                .with("timestamps", !container.terminal())
                .with("since", cursor.rewind());
        try (Call call = engine.newCall()) {
            if (!follow || mayFollow(call)) {
                Frames.read(engine.send(call, request).body(), container.terminal(), sink);
            }
        }
    }

    private synchronized boolean mayFollow(Call call) {
        following = call;
        return ended.getCount() > 0;
    }

    /** Reads the time with which the engine begins each message. */
    private static long takeSecond(ByteBuffer message) throws IOException {
        int start = message.position();
        int end = start;
        while (end < message.limit() && message.get(end) != ' ') {
            end++;
        }
        message.position(Math.min(end + 1, message.limit()));
        try {
            return OffsetDateTime.parse(StandardCharsets.US_ASCII.decode(message.slice(start, end - start)))
                    .toEpochSecond();
        } catch (DateTimeParseException e) {
            throw new IOException("the engine sent a message without its time", e);
        }
    }

    /** The container has ended. */
    synchronized void finish() {
        ended.countDown();
        if (following != null) {
            following.close();
        }
    }

    /** The agent is leaving. The next one copies the rest. */
    void leave() {
        leaving = true;
        finish();
    }
}
