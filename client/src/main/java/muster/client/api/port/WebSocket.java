package muster.client.api.port;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import muster.protocol.rpc.ClientApi;
import org.apache.hc.core5.io.Closer;

/** Either end of an open websocket, as in RFC 6455, without extensions. One thread receives, and any may send. */
public final class WebSocket implements Closeable {
    public static final int NORMAL = 1000;
    public static final int REFUSED = 1008;
    public static final int FAILED = 1011;
    public static final int MOST_MESSAGE_BYTES = 4 * 1024 * 1024;

    private static final int MALFORMED = 1002;
    private static final int NO_CODE = 1005;
    private static final int TOO_BIG = 1009;

    private static final int CONTINUATION = 0;
    private static final int TEXT = 1;
    private static final int BINARY = 2;
    private static final int CLOSE = 8;
    private static final int PING = 9;
    private static final int PONG = 10;
    private static final int FINAL = 0x80;
    private static final int RESERVED = 0x70;
    private static final int MASKED = 0x80;
    private static final int MOST_SHORT = 125;
    private static final int TWO_BYTE_LENGTH = 126;
    private static final int EIGHT_BYTE_LENGTH = 127;

    public sealed interface Received {}

    public static final class Message implements Received {
        private final byte[] bytes;

        private Message(byte[] bytes) {
            this.bytes = bytes;
        }

        public byte[] bytes() {
            return bytes;
        }
    }

    /** The other end said goodbye. */
    public record Farewell(int code, String reason) implements Received {}

    private final ClientApi.Tunnel tunnel;
    private final DataInputStream in;
    private final OutputStream out;
    private final boolean dialled;
    private boolean saidFarewell;

    /** @param dialled whether this is the end that asked for the websocket, which masks what it sends */
    public WebSocket(ClientApi.Tunnel tunnel, boolean dialled) {
        this.tunnel = tunnel;
        this.dialled = dialled;
        in = new DataInputStream(new BufferedInputStream(tunnel.in()));
        out = tunnel.out();
    }

    /** Answers pings meanwhile. Throws {@link EOFException} if the other end hangs up without a farewell. */
    public Received receive() throws IOException {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        boolean begun = false;
        while (true) {
            int head = in.readUnsignedByte();
            int kind = head & 0x0f;
            boolean last = (head & FINAL) != 0;
            boolean control = kind >= CLOSE;
            boolean expected =
                    control ? last && kind <= PONG : begun ? kind == CONTINUATION : kind == TEXT || kind == BINARY;
            if ((head & RESERVED) != 0 || !expected) {
                throw violation(MALFORMED, "unexpected frame");
            }
            byte[] payload = payload(control ? MOST_SHORT : MOST_MESSAGE_BYTES - message.size());
            if (kind == CLOSE) {
                return farewell(payload);
            } else if (kind == PING) {
                send(PONG, payload);
            } else if (!control) {
                begun = true;
                message.writeBytes(payload);
                if (last) {
                    return new Message(message.toByteArray());
                }
            }
        }
    }

    private byte[] payload(int limit) throws IOException {
        int second = in.readUnsignedByte();
        if (((second & MASKED) != 0) == dialled) {
            throw violation(MALFORMED, "only the end that dialled masks its frames, and always");
        }
        int brief = second & ~MASKED;
        long length =
                brief == EIGHT_BYTE_LENGTH ? in.readLong() : brief == TWO_BYTE_LENGTH ? in.readUnsignedShort() : brief;
        if (length < 0 || length > limit) {
            throw violation(TOO_BIG, "a message may have at most " + (MOST_MESSAGE_BYTES >> 20) + " MiB");
        }
        int mask = dialled ? 0 : in.readInt();
        byte[] payload = in.readNBytes((int) length);
        if (payload.length < length) {
            throw new EOFException("the connection ended within a frame");
        }
        applyMask(payload, 0, mask);
        return payload;
    }

    private static void applyMask(byte[] bytes, int from, int mask) {
        for (int index = from; mask != 0 && index < bytes.length; index++) {
            bytes[index] ^= (byte) (mask >>> (24 - 8 * ((index - from) % 4)));
        }
    }

    private Farewell farewell(byte[] payload) {
        sayFarewell(NORMAL, "");
        return payload.length < 2
                ? new Farewell(NO_CODE, "")
                : new Farewell(
                        Short.toUnsignedInt(ByteBuffer.wrap(payload).getShort()),
                        new String(payload, 2, payload.length - 2, StandardCharsets.UTF_8));
    }

    private IOException violation(int code, String problem) {
        sayFarewell(code, problem);
        return new IOException("websocket: " + problem);
    }

    public void sendText(byte[] utf8) throws IOException {
        send(TEXT, utf8);
    }

    public void ping() throws IOException {
        send(PING, new byte[0]);
    }

    /** Nothing is sent afterwards. The reason is cut to the 123 bytes that a frame has for it. */
    public synchronized void sayFarewell(int code, String reason) {
        ByteBuffer payload = ByteBuffer.allocate(MOST_SHORT).putShort((short) code);
        // The encoder stops before a character that does not fit whole.
        StandardCharsets.UTF_8.newEncoder().encode(CharBuffer.wrap(reason), payload, true);
        try {
            send(CLOSE, Arrays.copyOf(payload.array(), payload.position()));
        } catch (IOException gone) {
            // Nobody is left to tell.
        }
        saidFarewell = true;
    }

    private synchronized void send(int kind, byte[] payload) throws IOException {
        if (saidFarewell) {
            return;
        }
        ByteBuffer frame = ByteBuffer.allocate(payload.length + 14).put((byte) (FINAL | kind));
        int masked = dialled ? MASKED : 0;
        if (payload.length <= MOST_SHORT) {
            frame.put((byte) (masked | payload.length));
        } else if (payload.length <= 0xffff) {
            frame.put((byte) (masked | TWO_BYTE_LENGTH)).putShort((short) payload.length);
        } else {
            frame.put((byte) (masked | EIGHT_BYTE_LENGTH)).putLong(payload.length);
        }
        int mask = dialled ? ThreadLocalRandom.current().nextInt() : 0;
        if (dialled) {
            frame.putInt(mask);
        }
        int start = frame.position();
        applyMask(frame.put(payload).array(), start, mask);
        out.write(frame.array(), 0, frame.position());
        out.flush();
    }

    /** Hangs up at once, which also ends a send or a receive that waits. */
    @Override
    public void close() {
        Closer.closeQuietly(tunnel.connection());
    }
}
