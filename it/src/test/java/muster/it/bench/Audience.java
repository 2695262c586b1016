package muster.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import muster.it.support.Patiently;

/**
 * Many blocking queries, each on a connection of its own. The clock stops when the last one's answer has arrived, and
 * they are read only then: real readers have machines of their own, and here would take the server's processor.
 */
final class Audience implements AutoCloseable {
    private static final Duration LOOK_EVERY = Duration.ofMillis(1);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Selector selector = Selector.open();
    private final List<SocketChannel> readers = new ArrayList<>();

    Audience(List<InetSocketAddress> servers, int size, IntFunction<Call> queries) throws IOException {
        for (int n = 0; n < size; n++) {
            SocketChannel reader = SocketChannel.open(servers.get(n % servers.size()));
            readers.add(reader);
            reader.write(ByteBuffer.wrap(queries.apply(n).bytes()));
            reader.configureBlocking(false).register(selector, SelectionKey.OP_READ);
        }
    }

    /** Sends the write, and returns the nanoseconds until every reader has the news. */
    long wake(InetSocketAddress server, Call write, String news) throws IOException {
        assertThat(selector.selectNow()).as("queries answered before the write").isZero();
        try (SocketChannel writer = SocketChannel.open(server)) {
            long began = System.nanoTime();
            writer.write(ByteBuffer.wrap(write.bytes()));
            for (int arrived = 0; arrived < readers.size(); ) {
                assertThat(System.nanoTime() - began)
                        .as("the wait for an answer")
                        .isLessThan(PATIENCE.toNanos());
                int more = selector.selectNow(key -> key.interestOps(0));
                arrived += more;
                if (more == 0 || arrived < readers.size()) {
                    Patiently.sleep(LOOK_EVERY);
                }
            }
            long took = System.nanoTime() - began;
            for (SocketChannel reader : readers) {
                awaitText(reader, news);
            }
            return took;
        }
    }

    private static void awaitText(SocketChannel reader, String text) {
        ByteBuffer answer = ByteBuffer.allocate(1 << 14);
        Patiently.until("the news", () -> {
            reader.read(answer);
            return new String(answer.array(), 0, answer.position(), StandardCharsets.UTF_8).contains(text);
        });
    }

    @Override
    public void close() throws IOException {
        selector.close();
        for (SocketChannel reader : readers) {
            reader.close();
        }
    }
}
