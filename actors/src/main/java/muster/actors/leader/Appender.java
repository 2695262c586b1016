package muster.actors.leader;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Executor;
import muster.actors.time.Ticker;
import muster.persistence.cassandra.Stages;
import muster.persistence.log.Log;
import muster.persistence.log.StoredBatch;
import org.jspecify.annotations.Nullable;

/**
 * Stores one round at a time. An insert that fails may have landed, so the same bytes are sent again until the log says
 * whose batch has the number.
 */
final class Appender {
    private static final long PROBLEM_AFTER_MILLIS = 3000;

    /** Told how each round ended, on the leader's thread. */
    interface Listener {
        void committed(Sequencer.Round round, StoredBatch batch);

        void lost(StoredBatch winner);
    }

    private final Log log;
    private final Executor leaderThread;
    private final Ticker ticker;
    private final Listener listener;
    private Sequencer.@Nullable Round round;
    private long since;
    private boolean retryDue;
    private @Nullable String failure;

    Appender(Log log, Executor leaderThread, Ticker ticker, Listener listener) {
        this.log = log;
        this.leaderThread = leaderThread;
        this.ticker = ticker;
        this.listener = listener;
    }

    /** The round under way. */
    Sequencer.@Nullable Round round() {
        return round;
    }

    void store(Sequencer.Round next) {
        round = next;
        since = ticker.millis();
        insert(next);
    }

    void retryIfFailed() {
        if (retryDue && round != null) {
            insert(round);
        }
    }

    /** Why the round under way has been failing for some seconds, if it has. */
    @Nullable
    String problem() {
        return ticker.millis() - since >= PROBLEM_AFTER_MILLIS ? failure : null;
    }

    private void insert(Sequencer.Round sealed) {
        retryDue = false;
        StoredBatch batch = requireNonNull(sealed.batch());
        Stages.whenDone(
                log.append(batch),
                stored -> leaderThread.execute(() -> {
                    round = null;
                    failure = null;
                    if (stored.position().hash().equals(batch.position().hash())) {
                        listener.committed(sealed, batch);
                    } else {
                        listener.lost(stored);
                    }
                }),
                cause -> leaderThread.execute(() -> {
                    failure = Stages.messageOf(cause);
                    retryDue = true;
                }));
    }
}
