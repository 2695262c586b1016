package muster.actors.view;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import muster.actors.time.Reminder;
import muster.actors.time.Ticker;
import muster.persistence.Stages;
import muster.persistence.keys.MissingKeyException;
import muster.persistence.log.Annex;
import muster.persistence.log.Log;
import muster.persistence.log.Position;
import muster.persistence.log.Snapshot;
import muster.persistence.log.StoredBatch;
import muster.protocol.fold.ViewUpdate;
import muster.protocol.journal.Entry;
import muster.protocol.row.Row;
import muster.protocol.schema.NewerFormatException;
import muster.protocol.view.ClusterState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One server's fold of the journal. The leader pushes batches to it; after a gap or a silence it reads the log. Any
 * thread may call it, and all folding happens on its executor, which must run one task at a time.
 */
public final class View {
    private static final Logger LOG = LoggerFactory.getLogger(View.class);
    /** The leader's window keeps it smaller; this bound holds whatever the leader does. */
    private static final int MOST_EARLY_BATCHES = 2048;

    /** Where the view reads what it was not sent. */
    public record Source(Log log, Annex annex, Supplier<CompletionStage<Snapshot>> reload) {}

    private final Executor folder;
    private final Ticker ticker;
    private final RecentEntries recent = new RecentEntries();
    private final List<Consumer<ViewUpdate>> listeners = new CopyOnWriteArrayList<>();
    private final NavigableMap<Long, CompletableFuture<ClusterState>> waiters = new TreeMap<>();
    private final CompletableFuture<Source> source = new CompletableFuture<>();
    private final CompletableFuture<NewerFormatException> outdated = new CompletableFuture<>();
    private final Reminder trouble = new Reminder();
    private volatile Snapshot snapshot = Snapshot.EMPTY;

    // Used only on the folder.
    private final NavigableMap<Long, StoredBatch> early = new TreeMap<>();
    private long expected;
    private boolean reading;

    public View(Executor folder, Ticker ticker) {
        this.folder = folder;
        this.ticker = ticker;
    }

    /** Starts from what was read from the journal. Until then the view is empty. */
    public void open(Snapshot loaded, Source from) {
        folder.execute(() -> {
            jumpTo(loaded);
            source.complete(from);
            advance();
        });
    }

    public boolean isOpen() {
        return source.isDone();
    }

    public CompletionStage<Source> opened() {
        return source;
    }

    /** Completes if the log goes on with what only a later release can read. The view then never moves again. */
    public CompletionStage<NewerFormatException> outdated() {
        return outdated;
    }

    /** Only for a view that is open. */
    public Log log() {
        return source.join().log();
    }

    /** Only for a view that is open. */
    public Annex annex() {
        return source.join().annex();
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    public ClusterState state() {
        return snapshot.state();
    }

    RecentEntries recent() {
        return recent;
    }

    public Runnable listen(Consumer<ViewUpdate> listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    /** Completes when the view includes the index. All who wait for one index share the result. */
    public CompletionStage<ClusterState> reached(long index) {
        synchronized (waiters) {
            ClusterState state = state();
            return state.index() >= index
                    ? CompletableFuture.completedFuture(state)
                    : waiters.computeIfAbsent(index, key -> new CompletableFuture<>());
        }
    }

    public void offer(StoredBatch batch) {
        folder.execute(() -> accept(batch));
    }

    /** Takes a batch that the sequencer on this server has already folded. */
    public void adopt(StoredBatch batch, ViewUpdate update) {
        folder.execute(() -> {
            if (batch.previousHash().equals(snapshot.position().hash())) {
                publish(batch.position(), update, batch.body().size());
            } else {
                accept(batch);
            }
        });
    }

    /** Says that the log reaches at least this far. */
    public void expect(long sequence) {
        if (sequence > snapshot.position().sequence()) {
            folder.execute(() -> {
                expected = Math.max(expected, sequence);
                advance();
            });
        }
    }

    /** Looks in the log for batches that nobody has announced. */
    public void poll() {
        folder.execute(this::read);
    }

    private void accept(StoredBatch batch) {
        expected = Math.max(expected, batch.sequence());
        if (early.size() < MOST_EARLY_BATCHES) {
            early.put(batch.sequence(), batch);
        }
        advance();
    }

    private void advance() {
        if (isOpen() && foldEarlyBatches() && expected > snapshot.position().sequence()) {
            read();
        }
    }

    /** Returns false if one of them cannot be folded. */
    private boolean foldEarlyBatches() {
        try {
            while (!early.isEmpty() && early.firstKey() <= snapshot.position().sequence() + 1) {
                StoredBatch batch = early.pollFirstEntry().getValue();
                if (batch.sequence() > snapshot.position().sequence()) {
                    List<Entry> entries =
                            batch.openAfter(snapshot.position(), annex()).entries();
                    publish(
                            batch.position(),
                            ViewUpdate.of(state(), entries),
                            batch.body().size());
                }
            }
            return true;
        } catch (MissingKeyException e) {
            LOG.debug("the view waits: {}", e.getMessage());
            return false;
        } catch (NewerFormatException e) {
            outdated.complete(e);
            return false;
        } catch (RuntimeException e) {
            if (trouble.isDue(ticker.millis())) {
                LOG.error("this server's view is stuck at index {}", state().index(), e);
            }
            return false;
        }
    }

    private void read() {
        if (reading || !isOpen()) {
            return;
        }
        reading = true;
        Source from = source.join();
        long next = snapshot.position().sequence() + 1;
        whenRead(from.log().readFrom(next), batches -> {
            if (batches.isEmpty() || batches.get(0).sequence() != next) {
                reloadIfUnderFloor(from, next);
                return;
            }
            batches.forEach(batch -> early.put(batch.sequence(), batch));
            // The page may not have been the last.
            if (foldEarlyBatches()) {
                read();
            }
        });
    }

    private void reloadIfUnderFloor(Source from, long missing) {
        if (expected <= missing || snapshot.position().sequence() >= missing) {
            return;
        }
        reading = true;
        whenRead(
                from.log()
                        .floor()
                        .thenCompose(floor ->
                                floor >= missing ? from.reload().get() : CompletableFuture.completedFuture(snapshot)),
                this::jumpTo);
    }

    /** A failed read is not repeated here: the leader's next word, or its silence, asks for another. */
    private <T> void whenRead(CompletionStage<T> stage, Consumer<T> use) {
        Stages.whenDone(
                stage,
                result -> folder.execute(() -> {
                    reading = false;
                    use.accept(result);
                }),
                failure -> folder.execute(() -> {
                    reading = false;
                    if (failure instanceof NewerFormatException newer) {
                        outdated.complete(newer);
                    }
                }));
    }

    private void jumpTo(Snapshot loaded) {
        if (loaded.position().sequence() <= snapshot.position().sequence()) {
            return;
        }
        Set<Row> rows = new LinkedHashSet<>();
        for (ClusterState state : List.of(state(), loaded.state())) {
            state.stamps().forEach((table, stamps) -> stamps.rows().keySet().forEach(key -> rows.add(table.row(key))));
        }
        publish(loaded.position(), new ViewUpdate(state(), loaded.state(), List.of(), rows), 0);
    }

    private void publish(Position position, ViewUpdate update, int bytes) {
        recent.add(update, bytes);
        List<CompletableFuture<ClusterState>> satisfied;
        synchronized (waiters) {
            snapshot = new Snapshot(position, update.after());
            SortedMap<Long, CompletableFuture<ClusterState>> due = waiters.headMap(position.index(), true);
            satisfied = List.copyOf(due.values());
            due.clear();
        }
        for (Consumer<ViewUpdate> listener : listeners) {
            try {
                listener.accept(update);
            } catch (RuntimeException e) {
                LOG.error("a listener failed at index {}", position.index(), e);
            }
        }
        satisfied.forEach(waiter -> waiter.complete(update.after()));
    }
}
