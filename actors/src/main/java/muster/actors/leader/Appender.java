package muster.actors.leader;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import muster.actors.time.Ticker;
import muster.persistence.Stages;
import muster.persistence.log.Log;
import muster.persistence.log.StoredBatch;
import org.jspecify.annotations.Nullable;

/**
 * Stores one round at a time. An insert that fails may have landed, so the same bytes are sent again until the log says
 * whose batch has the number.
 */
final class Appender {
    private static final long PROBLEM_AFTER_MILLIS = 3000;
    /** Whoever asked for a dropped answer asks again. */
    private static final int MOST_AWAITING = 10_000;

    /** Told how each round ended, on the leader's thread. */
    interface Listener {
        void committed(Sequencer.Round round, StoredBatch batch);

        void lost(StoredBatch winner);
    }

    private final Log log;
    private final Executor leaderThread;
    private final Ticker ticker;
    private final Listener listener;
    private final List<Runnable> awaitingRound = new ArrayList<>();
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

    /** Runs the task once the round under way is stored, or at once if there is none. It is dropped if the round is lost. */
    void afterRound(Runnable task) {
        if (round == null) {
            task.run();
        } else if (awaitingRound.size() < MOST_AWAITING) {
            awaitingRound.add(task);
        }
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
                    List<Runnable> due = List.copyOf(awaitingRound);
                    awaitingRound.clear();
                    if (stored.position().hash().equals(batch.position().hash())) {
                        listener.committed(sealed, batch);
                        due.forEach(Runnable::run);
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
