package muster.actors.membership;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import muster.actors.time.Threads;
import muster.persistence.history.Storage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a server in the cluster: whenever one actor system drops out, it starts another. */
public final class Membership {
    private static final Logger LOG = LoggerFactory.getLogger(Membership.class);
    private static final Duration RETRY = Duration.ofSeconds(1);

    private final Supplier<ClusterSession> sessions;
    private final CompletableFuture<Storage> storage;
    private final LongSupplier leaderSilence;
    private final Thread thread = Threads.named("membership").newThread(this::run);
    private @Nullable ClusterSession session;
    private boolean leaving;

    public Membership(
            Supplier<ClusterSession> sessions, CompletableFuture<Storage> storage, LongSupplier leaderSilence) {
        this.sessions = sessions;
        this.storage = storage;
        this.leaderSilence = leaderSilence;
    }

    public void start() {
        thread.start();
    }

    private void run() {
        try {
            while (true) {
                try {
                    if (!serveOnce()) {
                        return;
                    }
                } catch (InterruptedException e) {
                    throw e;
                } catch (Exception e) {
                    // Pekko throws checked exceptions that it does not declare, as when binding its port times out.
                    LOG.error("this server cannot take part in the cluster, and tries again", e);
                    endSession();
                    Thread.sleep(RETRY.toMillis());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns whether to go on. */
    private boolean serveOnce() throws InterruptedException, ExecutionException {
        ClusterSession current = beginSession();
        if (current == null) {
            return false;
        }
        String why = current.run(storage.get().record(), leaderSilence);
        if (endSession()) {
            LOG.warn("rejoining the cluster: {}", why);
        }
        return true;
    }

    private synchronized @Nullable ClusterSession beginSession() {
        session = leaving ? null : sessions.get();
        return session;
    }

    /** Returns false if {@link #leave} has taken the session over. */
    private synchronized boolean endSession() throws InterruptedException {
        ClusterSession ending = session;
        session = null;
        if (ending != null) {
            ending.end();
        }
        return ending != null;
    }

    /** Hands over what this server hosts, and stops. Blocks. */
    public void leave() throws InterruptedException {
        ClusterSession last;
        synchronized (this) {
            leaving = true;
            last = session;
            session = null;
        }
        if (last != null) {
            last.leave();
        }
        thread.interrupt();
    }
}
