package muster.client.api.port;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import muster.client.os.Threads;
import muster.protocol.tls.Handshake;
import org.apache.hc.core5.io.Closer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An HTTP/1.1 server with a thread for each connection. The JDK's own cannot hand a connection over to a websocket, and
 * one with an event loop would cost an idle client more memory than the few callers that it ever has.
 */
public final class Port implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Port.class);
    /** Beyond this, each new connection takes the place of the one that has been waiting longest for a request. */
    public static final int MOST_CONNECTIONS = 512;

    private static final Duration ACCEPT_RETRY = Duration.ofMillis(100);

    @FunctionalInterface
    public interface Handler {
        /** A failure drops the connection, so that half an answer cannot pass for a whole one. */
        void handle(Visit visit) throws IOException;
    }

    private final ServerSocket listener = new ServerSocket();
    private final @Nullable Handshake tls;
    private final Readers readers;
    private final Conversations conversations = new Conversations();
    private @Nullable Thread acceptor;

    public Port(InetSocketAddress address, @Nullable Handshake tls) throws IOException {
        this.tls = tls;
        try {
            listener.bind(address, MOST_CONNECTIONS);
        } catch (IOException e) {
            listener.close();
            throw e;
        }
        readers = new Readers(listener.getLocalPort());
    }

    public InetSocketAddress address() {
        return (InetSocketAddress) listener.getLocalSocketAddress();
    }

    public void start(Handler handler) {
        acceptor = Threads.start("accept", () -> {
            while (!listener.isClosed()) {
                try {
                    admit(listener.accept(), handler);
                } catch (IOException e) {
                    if (!listener.isClosed()) {
                        LOG.warn("Cannot accept a connection at {}: {}", address(), e.toString());
                        Threads.pause(ACCEPT_RETRY);
                    }
                }
            }
        });
    }

    private void admit(Socket socket, Handler handler) {
        try {
            conversations.admit(TcpLink.over(socket, tls, readers), handler);
        } catch (IOException e) {
            LOG.trace("A connection ended as it began: {}", e.toString());
            Closer.closeQuietly(socket);
        }
    }

    @Override
    public void close() {
        Closer.closeQuietly(listener);
        conversations.close();
        readers.close();
        try {
            // The address is free only once no thread waits on it.
            if (acceptor != null) {
                acceptor.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
