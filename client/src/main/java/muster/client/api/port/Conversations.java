package muster.client.api.port;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import muster.client.os.Threads;
import org.apache.hc.core5.io.Closer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The open connections of a port, each with a thread that serves its requests. */
final class Conversations implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Conversations.class);

    /** For connections that were closed, and whose threads have yet to notice. */
    private static final int SPARE_THREADS = 128;

    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

    private final ExecutorService threads = Threads.rejecting("http", Port.MOST_CONNECTIONS + SPARE_THREADS);
    private final Set<Link> open = ConcurrentHashMap.newKeySet();

    /** Those without a whole request, oldest first. */
    private final Set<Link> waiting = new LinkedHashSet<>();

    void admit(Link link, Port.Handler handler) {
        open.add(link);
        synchronized (waiting) {
            waiting.add(link);
            if (open.size() > Port.MOST_CONNECTIONS) {
                drop(waiting.iterator().next());
            }
        }
        try {
            threads.execute(() -> converse(link, handler));
        } catch (RejectedExecutionException e) {
            drop(link);
        }
    }

    private void converse(Link link, Port.Handler handler) {
        try {
            link.patience(LONGEST_SILENCE);
            Wire wire = new Wire(link);
            boolean more = true;
            while (more) {
                more = serveOne(link, wire, handler);
            }
            wire.end();
        } catch (IOException e) {
            LOG.trace("A caller's connection ended: {}", e.toString());
        } finally {
            drop(link);
        }
    }

    /** Returns whether the connection can carry another request. */
    private boolean serveOne(Link link, Wire wire, Port.Handler handler) throws IOException {
        Wire.Request request = wire.read();
        synchronized (waiting) {
            if (request == null || !waiting.remove(link)) {
                return false;
            }
        }
        try (Link.Presence presence = link.watch()) {
            Visit visit = new Visit(wire, request, presence.left());
            handler.handle(visit);
            return visit.finish();
        } finally {
            synchronized (waiting) {
                waiting.add(link);
            }
        }
    }

    private void drop(Link link) {
        synchronized (waiting) {
            waiting.remove(link);
        }
        open.remove(link);
        Closer.closeQuietly(link);
    }

    @Override
    public void close() {
        threads.shutdownNow();
        List.copyOf(open).forEach(this::drop);
    }
}
