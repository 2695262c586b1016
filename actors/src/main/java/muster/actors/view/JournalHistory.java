package muster.actors.view;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import muster.actors.time.Threads;
import muster.persistence.history.JournalReader;
import muster.persistence.history.Storage;
import muster.persistence.index.JournalSearch;
import muster.persistence.log.Position;
import muster.protocol.audit.Found;
import muster.protocol.audit.Search;
import muster.protocol.control.BeforeRetentionException;
import muster.protocol.control.History;
import muster.protocol.control.UnavailableException;
import muster.protocol.fold.Fold;
import muster.protocol.journal.Entry;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** The past, from memory if it is recent and from the journal otherwise. Replays run one at a time. */
public final class JournalHistory implements History, AutoCloseable {
    private static final int MOST_WAITING = 1024;
    private static final int FARTHEST_STEP = 10_000;
    private static final Duration REPLAY_KEPT_FOR = Duration.ofSeconds(15);

    private final View view;
    private final Supplier<Storage> storage;
    private final JournalSearch finder = new JournalSearch();
    private final AtomicReference<@Nullable ClusterState> lastReplayed = new AtomicReference<>();
    private final ExecutorService searches = Threads.pool("history", 2, MOST_WAITING);
    private final ExecutorService replays = Threads.pool("replay", 1, MOST_WAITING);

    /** Takes a supplier that throws {@link UnavailableException} until the journal has been reached. */
    public JournalHistory(View view, Supplier<Storage> storage) {
        this.view = view;
        this.storage = storage;
    }

    @Override
    public CompletionStage<Long> oldestIndex() {
        return on(searches, () -> finder.floor(storage.get()).index() + 1);
    }

    @Override
    public CompletionStage<List<Entry>> entriesFrom(long index, int limit) {
        Position end = view.snapshot().position();
        long first = Math.max(1, index);
        if (first > end.index() && view.isOpen()) {
            return CompletableFuture.completedFuture(List.of());
        }
        List<Entry> recent = view.recent().from(first, (int) Math.min(limit, end.index() - first + 1));
        return recent.isEmpty()
                ? on(searches, () -> stored(first, limit, end))
                : CompletableFuture.completedFuture(recent);
    }

    private List<Entry> stored(long first, int limit, Position end) {
        List<Entry> entries = finder.step(storage.get(), Search.between(first, end.index()), limit, end)
                .entries();
        // A restore leaves a gap too, so only the floor can tell that something was dropped.
        if (entries.isEmpty() || entries.get(0).index() != first) {
            long oldest = finder.floor(storage.get()).index() + 1;
            if (first < oldest) {
                throw new BeforeRetentionException(first, oldest);
            }
        }
        return entries;
    }

    @Override
    public CompletionStage<Found> search(Search search, int limit) {
        Position end = view.snapshot().position();
        List<Entry> recent = view.recent().around(search.start());
        return on(
                searches,
                () -> recent.isEmpty()
                        ? finder.step(storage.get(), search, limit, end)
                        : Found.among(recent, search, limit));
    }

    @Override
    public CompletionStage<ClusterState> stateAt(long index) {
        ClusterState present = view.state();
        if (index >= present.index() && view.isOpen()) {
            return CompletableFuture.completedFuture(present);
        }
        ClusterState near = view.recent().stateBefore(index + 1);
        if (near != null) {
            int distance = (int) (index - near.index());
            List<Entry> entries = view.recent().from(near.index() + 1, distance);
            if (entries.size() == distance) {
                return on(searches, () -> Fold.apply(near, entries));
            }
        }
        return on(replays, () -> replay(index));
    }

    /** A page of the past makes many reads of one moment, and a timeline that is dragged moves on in small steps. */
    private ClusterState replay(long index) {
        ClusterState state = lastReplayed.get();
        if (state == null
                || index < state.index()
                || index > state.index() + FARTHEST_STEP
                || state.index() < finder.floor(storage.get()).index()) {
            state = reader().stateAt(index, reached -> {});
        } else {
            Position end = view.snapshot().position();
            for (Search rest = Search.between(state.index() + 1, index); !rest.isExhausted(); ) {
                Found found = finder.step(storage.get(), rest, FARTHEST_STEP, end);
                state = Fold.apply(state, found.entries());
                rest = found.rest();
            }
        }
        lastReplayed.set(state);
        long kept = state.index();
        CompletableFuture.delayedExecutor(REPLAY_KEPT_FOR.toSeconds(), TimeUnit.SECONDS, Runnable::run)
                .execute(() -> lastReplayed.updateAndGet(last -> last != null && last.index() == kept ? null : last));
        return state;
    }

    @Override
    public CompletionStage<Long> indexAt(Instant time) {
        return on(
                searches,
                () -> finder.indexAt(storage.get(), time, view.snapshot().position()));
    }

    private JournalReader reader() {
        return new JournalReader(storage.get());
    }

    private static <T> CompletionStage<T> on(Executor executor, Supplier<T> work) {
        try {
            return CompletableFuture.supplyAsync(work, executor);
        } catch (UnavailableException full) {
            return CompletableFuture.failedFuture(full);
        }
    }

    @Override
    public void close() {
        searches.shutdownNow();
        replays.shutdownNow();
    }
}
