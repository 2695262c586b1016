package muster.http.query;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One reader's place in the results of a query. It holds at most the latest result that the reader has not taken, and
 * passes over those whose answer the reader already has.
 */
public final class Follower implements AutoCloseable {
    /** Stands for a reader that has seen nothing. */
    public static final long FROM_CURRENT = -1;

    private final Consumer<Follower> onClose;
    private long takenIndex;
    /** Unknown for a reader that names only an index, until a result is seen that held at that index. */
    private @Nullable Long takenFingerprint;

    private long newestSeen;
    private @Nullable Result untaken;
    private @Nullable Throwable failure;
    private @Nullable CompletableFuture<Optional<Result>> waiting;
    private boolean closed;

    Follower(long after, Consumer<Follower> onClose) {
        takenIndex = after;
        this.onClose = onClose;
    }

    /** The next result that is news, or empty once this is closed. Only one call may be pending. */
    public CompletableFuture<Optional<Result>> next() {
        CompletableFuture<Optional<Result>> next = new CompletableFuture<>();
        synchronized (this) {
            waiting = next;
        }
        handOver();
        return next;
    }

    /** Makes the latest result news again, for a reader that could not pass on the one it took. */
    public synchronized void putBack(Result taken) {
        untaken = requireNonNullElse(untaken, taken);
        takenFingerprint = null;
        takenIndex = FROM_CURRENT;
    }

    void offer(@Nullable Result result, @Nullable Throwable problem) {
        synchronized (this) {
            if (result == null) {
                failure = problem;
            } else if (result.asOf() >= newestSeen) {
                newestSeen = result.asOf();
                failure = null;
                consider(result);
            }
        }
        handOver();
    }

    private void consider(Result result) {
        // An index is at least 1, even in a state that has none yet.
        if (result.index() <= takenIndex && result.asOf() > 0) {
            if (result.asOf() >= takenIndex) {
                takenFingerprint = result.fingerprint();
            }
        } else if (result.asOf() > 0 || takenIndex == FROM_CURRENT) {
            untaken = takenFingerprint != null && takenFingerprint == result.fingerprint() ? null : result;
        }
    }

    /** Completes the future outside the lock, since the reader's own code runs then. */
    private void handOver() {
        CompletableFuture<Optional<Result>> reader;
        Result result;
        Throwable problem;
        synchronized (this) {
            reader = waiting;
            if (reader == null || (untaken == null && failure == null && !closed)) {
                return;
            }
            result = closed ? null : untaken;
            problem = closed ? null : failure;
            waiting = null;
            untaken = null;
            failure = null;
            if (problem != null) {
                // The same answer as before is news now: it tells the reader that the trouble is over.
                takenFingerprint = null;
            } else if (result != null) {
                takenIndex = result.index();
                takenFingerprint = result.fingerprint();
            }
        }
        if (problem == null) {
            reader.complete(Optional.ofNullable(result));
        } else {
            reader.completeExceptionally(problem);
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        onClose.accept(this);
        handOver();
    }
}
