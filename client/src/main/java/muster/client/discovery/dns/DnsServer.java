package muster.client.discovery.dns;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import muster.client.os.Threads;
import org.apache.hc.core5.io.Closer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves a {@link Zone} over UDP and TCP on one port. Under overload it drops queries, which resolvers repeat. */
public final class DnsServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DnsServer.class);
    private static final int LOOKUP_THREADS = 8;
    private static final int MOST_WAITING = 1024;
    private static final int MOST_CONNECTIONS = 64;
    private static final int LONGEST_QUERY_BYTES = 4096;
    private static final Duration IDLE = Duration.ofSeconds(10);
    private static final Duration AFTER_FAILURE = Duration.ofMillis(50);

    private interface Step {
        void take() throws IOException;
    }

    private final Responder responder;
    private final DatagramSocket udp = new DatagramSocket(null);
    private final ServerSocket tcp = new ServerSocket();
    private final ThreadPoolExecutor lookups = new ThreadPoolExecutor(
            LOOKUP_THREADS,
            LOOKUP_THREADS,
            IDLE.toSeconds(),
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MOST_WAITING),
            Threads.named("dns-lookup"),
            new ThreadPoolExecutor.DiscardOldestPolicy());
    private final ExecutorService conversations = Threads.rejecting("dns-connection", MOST_CONNECTIONS);

    public DnsServer(InetSocketAddress address, Zone zone) throws IOException {
        responder = new Responder(zone);
        lookups.allowCoreThreadTimeOut(true);
        try {
            tcp.bind(address);
            udp.bind(tcp.getLocalSocketAddress());
        } catch (IOException e) {
            close();
            throw new IOException(
                    "cannot listen on %s:%d (ports.dns): %s"
                            .formatted(address.getHostString(), address.getPort(), e.getMessage()),
                    e);
        }
    }

    public int port() {
        return tcp.getLocalPort();
    }

    public void start() {
        byte[] buffer = new byte[LONGEST_QUERY_BYTES];
        Threads.start("dns-udp", () -> untilClosed(() -> receive(new DatagramPacket(buffer, buffer.length))));
        Threads.start("dns-tcp", () -> untilClosed(this::accept));
    }

    private void untilClosed(Step step) {
        while (!tcp.isClosed()) {
            try {
                step.take();
            } catch (IOException e) {
                LOG.debug("DNS could not take a query", e);
                Threads.pause(AFTER_FAILURE);
            }
        }
    }

    private void receive(DatagramPacket packet) throws IOException {
        udp.receive(packet);
        byte[] query = Arrays.copyOf(packet.getData(), packet.getLength());
        lookups.execute(() -> responder.respond(query, true).ifPresent(reply -> {
            try {
                udp.send(new DatagramPacket(reply, reply.length, packet.getSocketAddress()));
            } catch (IOException e) {
                LOG.debug("DNS could not send a reply", e);
            }
        }));
    }

    private void accept() throws IOException {
        Socket socket = tcp.accept();
        try {
            conversations.execute(() -> converse(socket));
        } catch (RejectedExecutionException full) {
            socket.close();
        }
    }

    private void converse(Socket socket) {
        try (socket) {
            socket.setSoTimeout((int) IDLE.toMillis());
            DataInputStream in = new DataInputStream(socket.getInputStream());
            while (!tcp.isClosed()) {
                byte[] reply = responder
                        .respond(in.readNBytes(in.readUnsignedShort()), false)
                        .orElseThrow(EOFException::new);
                socket.getOutputStream()
                        .write(ByteBuffer.allocate(Short.BYTES + reply.length)
                                .putShort((short) reply.length)
                                .put(reply)
                                .array());
            }
        } catch (IOException e) {
            LOG.trace("A DNS connection ended", e);
        }
    }

    @Override
    public void close() {
        Closer.closeQuietly(tcp);
        udp.close();
        lookups.shutdownNow();
        conversations.shutdownNow();
    }
}
