package muster.client.driver.docker.engine;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** Splits a container's output into its two streams. With a terminal there is one stream, which is not framed. */
public final class Frames {
    public static final int STDOUT = 0;
    public static final int STDERR = 1;

    private static final int HEADER_BYTES = 8;
    private static final int MOST_FRAME_BYTES = 4 << 20;
    private static final int TERMINAL_BYTES = 8192;
    private static final int KIND_STDERR = 2;
    private static final int KIND_ENGINE_ERROR = 3;

    public interface Sink {
        void accept(int stream, ByteBuffer bytes) throws IOException;
    }

    private Frames() {}

    /** Returns at the end of the input. */
    public static void read(InputStream in, boolean terminal, Sink sink) throws IOException {
        if (terminal) {
            byte[] bytes = new byte[TERMINAL_BYTES];
            for (int count = in.read(bytes); count >= 0; count = in.read(bytes)) {
                sink.accept(STDOUT, ByteBuffer.wrap(bytes, 0, count));
            }
            return;
        }
        for (int kind = in.read(); kind >= 0; kind = in.read()) {
            int length = ByteBuffer.wrap(exactly(in, HEADER_BYTES - 1)).getInt(3);
            if (length < 0 || length > MOST_FRAME_BYTES) {
                throw new IOException("the container engine sent a frame of " + length + " bytes");
            }
            byte[] payload = exactly(in, length);
            if (kind == KIND_ENGINE_ERROR) {
                throw new IOException(new String(payload, StandardCharsets.UTF_8).strip());
            }
            sink.accept(kind == KIND_STDERR ? STDERR : STDOUT, ByteBuffer.wrap(payload));
        }
    }

    private static byte[] exactly(InputStream in, int count) throws IOException {
        byte[] bytes = in.readNBytes(count);
        if (bytes.length < count) {
            throw new EOFException("the container engine hung up in the middle of a frame");
        }
        return bytes;
    }
}
