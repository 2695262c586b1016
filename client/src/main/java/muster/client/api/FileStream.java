package muster.client.api;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.time.Duration;
import java.util.Arrays;
import muster.client.os.Threads;
import muster.protocol.schema.Bytes;

/** Sends files' contents as Nomad's frames, or bare, and waits for more. */
final class FileStream {
    private static final int FRAME_BYTES = 48 * 1024;
    private static final Duration POLL = Duration.ofMillis(100);
    private static final int POLLS_PER_HEARTBEAT = 10;

    /** {@code offset} is where the data ends in the file. */
    private record Frame(Bytes data, String file, long offset) {}

    private record Notice(String file, String fileEvent) {}

    private record Pulse() {}

    private final Exchange exchange;
    private final boolean framed;
    private final OutputStream out;
    private final ByteBuffer buffer = ByteBuffer.allocate(FRAME_BYTES);
    private int idlePolls;

    FileStream(Exchange exchange, boolean framed) throws IOException {
        this.exchange = exchange;
        this.framed = framed;
        out = exchange.begin(200, framed ? Exchange.JSON : Exchange.TEXT);
    }

    /** Sends from the channel's position to the file's present end, or at most {@code limit} bytes. */
    void send(String name, SeekableByteChannel file, long limit) throws IOException {
        long left = Math.min(limit, file.size() - file.position());
        while (left > 0 && file.read(buffer.clear().limit((int) Math.min(left, FRAME_BYTES))) > 0) {
            byte[] data = Arrays.copyOf(buffer.array(), buffer.position());
            out.write(framed ? Exchange.NOMAD_JSON.write(new Frame(Bytes.copyOf(data), name, file.position())) : data);
            left -= data.length;
            idlePolls = 0;
        }
    }

    void notice(String name, String event) throws IOException {
        if (framed) {
            out.write(Exchange.NOMAD_JSON.write(new Notice(name, event)));
        }
    }

    /** Pauses briefly, and returns whether anyone is still reading. */
    boolean awaitMore() throws IOException {
        boolean due = ++idlePolls % POLLS_PER_HEARTBEAT == 0;
        if (due && framed) {
            out.write(Exchange.NOMAD_JSON.write(new Pulse()));
        }
        out.flush();
        return Threads.pause(POLL) && !(due && exchange.abandoned());
    }
}
