package muster.client.api.port;

import java.io.Closeable;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import muster.client.os.Threads;
import org.apache.hc.core5.io.Closer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** HTTP on any number of Unix sockets. One thread accepts for all, so a socket that nobody calls costs a descriptor. */
public final class UnixPorts implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(UnixPorts.class);

    /** Of one socket, so that its callers cannot crowd out the others'. */
    private static final int MOST_CONNECTIONS = 64;

    private static final Duration ACCEPT_RETRY = Duration.ofMillis(100);

    private final Selector selector = Selector.open();
    private final Conversations conversations = new Conversations();

    /** Callers wait until {@link #start}. */
    public UnixPorts() throws IOException {}

    /** The file must not exist. Closing the result ends its connections, and leaves the file. */
    public Closeable listen(Path file) throws IOException {
        Entrance entrance = new Entrance(ServerSocketChannel.open(StandardProtocolFamily.UNIX));
        try {
            entrance.channel
                    .bind(UnixDomainSocketAddress.of(file))
                    .configureBlocking(false)
                    .register(selector, SelectionKey.OP_ACCEPT, entrance);
        } catch (IOException | ClosedSelectorException e) {
            entrance.close();
            throw new IOException(e.toString(), e);
        }
        selector.wakeup();
        return entrance;
    }

    public void start(Port.Handler handler) {
        Threads.start("accept-unix", () -> {
            while (selector.isOpen()) {
                try {
                    selector.select(key -> ((Entrance) key.attachment()).accept(handler));
                } catch (IOException | ClosedSelectorException e) {
                    pauseAfter(e);
                }
            }
        });
    }

    private void pauseAfter(Exception failure) {
        if (selector.isOpen()) {
            LOG.warn("Cannot accept a connection at a task's socket: {}", failure.toString());
            Threads.pause(ACCEPT_RETRY);
        }
    }

    private final class Entrance implements Closeable {
        private final ServerSocketChannel channel;
        private final List<UnixLink> links = new ArrayList<>();

        Entrance(ServerSocketChannel channel) {
            this.channel = channel;
        }

        synchronized void accept(Port.Handler handler) {
            try {
                SocketChannel caller = channel.isOpen() ? channel.accept() : null;
                links.removeIf(link -> !link.isOpen());
                if (caller == null || links.size() >= MOST_CONNECTIONS) {
                    Closer.closeQuietly(caller);
                    return;
                }
                UnixLink link = UnixLink.over(caller);
                links.add(link);
                conversations.admit(link, handler);
            } catch (IOException e) {
                pauseAfter(e);
            }
        }

        @Override
        public synchronized void close() {
            Closer.closeQuietly(channel);
            links.forEach(Closer::closeQuietly);
            // The descriptor is let go of at the next selection.
            selector.wakeup();
        }
    }

    @Override
    public void close() {
        Closer.closeQuietly(selector);
        conversations.close();
    }
}
