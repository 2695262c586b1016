package muster.http.event;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import muster.http.edge.Timers;
import muster.protocol.control.History;
import muster.protocol.control.UnavailableException;
import muster.protocol.fold.Change;
import muster.protocol.journal.Entry;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/**
 * One reader's place in the event stream. All it owns is an index: what follows comes from the feed if that still has
 * it, and otherwise from folding the journal.
 */
final class EventReader implements AutoCloseable {
    private static final int ENTRIES_A_READ = 64;
    /** A reader that stalls while it catches up gives up its state of the past, and folds it again if it returns. */
    private static final Duration PAST_KEPT_FOR = Duration.ofSeconds(15);

    private final EventFeed feed;
    private final History history;
    private final Executor pool;
    private final Timers timers;
    private final Selection selection;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile long cursor;
    private volatile CompletableFuture<Void> alarm = new CompletableFuture<>();
    private volatile @Nullable ClusterState past;
    private volatile Runnable keepPast = () -> {};

    /** @param after null for whatever happens from now on */
    EventReader(
            EventFeed feed, History history, Executor pool, Timers timers, Selection selection, @Nullable Long after) {
        this.feed = feed;
        this.history = history;
        this.pool = pool;
        this.timers = timers;
        this.selection = selection;
        long now = feed.join(selection);
        cursor = after == null ? now : after;
    }

    /** All the wanted notices of the next few entries that have any, or empty once this is closed. */
    CompletionStage<Optional<List<Notice>>> next() {
        CompletableFuture<Optional<List<Notice>>> next = new CompletableFuture<>();
        seek(next);
        return next;
    }

    private void seek(CompletableFuture<Optional<List<Notice>>> next) {
        if (closed.get()) {
            next.complete(Optional.empty());
            return;
        }
        CompletionStage<List<Notice>> found = advance();
        found.whenComplete((notices, failure) -> {
            if (failure != null) {
                next.completeExceptionally(failure);
            } else if (notices.isEmpty()) {
                pool.execute(() -> seek(next));
            } else {
                next.complete(Optional.of(notices));
            }
        });
    }

    private CompletionStage<List<Notice>> advance() {
        keepPast.run();
        CompletableFuture<Void> ringing = new CompletableFuture<>();
        alarm = ringing;
        RecentNotices.Stretch stretch = feed.read(selection, cursor, ringing);
        if (stretch == null) {
            return fromJournal();
        }
        past = null;
        cursor = stretch.through();
        if (closed.get()) {
            ring(ringing);
        }
        return stretch.notices().isEmpty()
                ? ringing.thenApply(rung -> List.of())
                : CompletableFuture.completedFuture(stretch.notices());
    }

    private CompletionStage<List<Notice>> fromJournal() {
        ClusterState held = past;
        CompletionStage<ClusterState> start =
                held != null ? CompletableFuture.completedFuture(held) : history.stateAt(cursor);
        return start.thenCompose(state ->
                history.entriesFrom(cursor + 1, ENTRIES_A_READ).thenApplyAsync(entries -> fold(state, entries), pool));
    }

    private List<Notice> fold(ClusterState start, List<Entry> entries) {
        if (entries.isEmpty()) {
            throw new UnavailableException("the journal did not give entry " + (cursor + 1));
        }
        List<Notice> wanted = new ArrayList<>();
        ClusterState state = start;
        for (Entry entry : entries) {
            Change change = Change.of(state, entry);
            Notice.of(change, selection.topics()).stream()
                    .filter(selection::wants)
                    .forEach(wanted::add);
            state = change.after();
        }
        cursor = state.index();
        past = state;
        keepPast = timers.after(PAST_KEPT_FOR, () -> past = null);
        return wanted;
    }

    private void ring(CompletableFuture<Void> ringing) {
        feed.forget(selection, ringing);
        ringing.complete(null);
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            feed.leave(selection);
            keepPast.run();
            ring(alarm);
        }
    }
}
