package muster.cli.agent;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import muster.persistence.embedded.EmbeddedCassandra;
import muster.persistence.embedded.JournalNode;
import muster.persistence.embedded.JournalStartException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Cassandra node that a lone server runs for itself. It is started again if it dies. */
final class JournalRole implements Role {
    private static final Logger log = LoggerFactory.getLogger(JournalRole.class);

    private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
    private final boolean disposable;
    private EmbeddedCassandra cassandra;
    private boolean closed;

    private JournalRole(EmbeddedCassandra cassandra, boolean disposable) {
        this.cassandra = cassandra;
        this.disposable = disposable;
    }

    /** @param lost told why, if the node cannot be started, now or later */
    static JournalRole start(JournalNode node, boolean disposable, Consumer<String> lost) {
        EmbeddedCassandra first = EmbeddedCassandra.launch(node);
        JournalRole role = new JournalRole(first, disposable);
        Thread supervisor = new Thread(() -> role.supervise(first, lost), "journal-supervisor");
        supervisor.setDaemon(true);
        supervisor.start();
        return role;
    }

    @Override
    public String awaited() {
        return "Cassandra, which holds the journal";
    }

    @Override
    public CompletableFuture<?> ready() {
        return ready;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (disposable || !ready.isDone()) {
            cassandra.kill();
        } else {
            cassandra.close();
        }
    }

    private void supervise(EmbeddedCassandra first, Consumer<String> lost) {
        try {
            Optional<EmbeddedCassandra> current = Optional.of(first);
            while (current.isPresent()) {
                current.get().awaitReady();
                ready.complete(true);
                current = restart(current.get().onExit().toCompletableFuture().join());
            }
        } catch (JournalStartException e) {
            lost.accept(String.valueOf(e.getMessage()));
        }
    }

    private synchronized Optional<EmbeddedCassandra> restart(String howItEnded) {
        if (closed) {
            return Optional.empty();
        }
        log.error("{}. Starting it again.", howItEnded);
        cassandra = EmbeddedCassandra.launch(cassandra.node());
        return Optional.of(cassandra);
    }
}
