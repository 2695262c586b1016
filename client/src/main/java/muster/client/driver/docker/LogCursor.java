package muster.client.driver.docker;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * How far each of a container's two streams has been copied: the second of the latest message, and how many bytes bear that
 * second. Times alone would not do, since many lines share one and Podman gives only whole seconds.
 */
final class LogCursor implements AutoCloseable {
    private static final int STREAMS = 2;

    private final FileChannel file;
    private final ByteBuffer stored = ByteBuffer.allocate(STREAMS * 2 * Long.BYTES);
    /** The bytes of each stream's second that the present reading has passed. */
    private final long[] passed = new long[STREAMS];

    /** Whether the present reading has reached that second. From then on an earlier one means that the clock was set back. */
    private final boolean[] reached = new boolean[STREAMS];

    LogCursor(Path path) throws IOException {
        file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        file.read(stored, 0);
    }

    private long second(int stream) {
        return stored.getLong(stream * 2 * Long.BYTES);
    }

    private long copied(int stream) {
        return stored.getLong((stream * 2 + 1) * Long.BYTES);
    }

    /** Begins a reading, and returns the second from which to ask. Both streams are in one log, in order of time. */
    long rewind() {
        for (int stream = 0; stream < STREAMS; stream++) {
            passed[stream] = 0;
            reached[stream] = false;
        }
        return Math.max(0, Math.max(second(0), second(1)) - 2);
    }

    /** Moves the message's position past what has been copied before, and notes the rest as copied. */
    void skipCopied(int stream, long second, ByteBuffer message) {
        if (second < second(stream) && !reached[stream]) {
            message.position(message.limit());
            return;
        }
        reached[stream] = true;
        if (second != second(stream)) {
            passed[stream] = 0;
            note(stream, second, 0);
        }
        long known = Math.min(message.remaining(), copied(stream) - passed[stream]);
        passed[stream] += message.remaining();
        message.position(message.position() + (int) known);
        note(stream, second, Math.max(copied(stream), passed[stream]));
    }

    /** After a reading of all that the engine has. If that was less than was copied, it has since dropped the rest. */
    void forgetDropped(int stream) {
        note(stream, second(stream), passed[stream]);
    }

    private void note(int stream, long second, long bytes) {
        stored.putLong(stream * 2 * Long.BYTES, second).putLong((stream * 2 + 1) * Long.BYTES, bytes);
    }

    void save() throws IOException {
        file.write(stored.clear(), 0);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
