package muster.http.consul;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import muster.protocol.control.ControlPlane;
import muster.protocol.control.History;
import muster.protocol.fold.Fold;
import muster.protocol.fold.ViewUpdate;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** Gives the state at an index that the view has just passed, without the journal. It keeps nothing while nobody asks. */
public final class RecentStates implements AutoCloseable {
    private static final int MOST_KEPT = 256;

    private final History history;
    private final Deque<ViewUpdate> updates = new ArrayDeque<>();
    private final Runnable stopListening;
    private int holders;

    public RecentStates(ControlPlane control) {
        history = control.history();
        stopListening = control.listen(this::keep);
    }

    /** Keeps the steps of the view from now until the result is run. */
    public synchronized Runnable hold() {
        holders++;
        return this::release;
    }

    private synchronized void release() {
        if (--holders == 0) {
            updates.clear();
        }
    }

    private synchronized void keep(ViewUpdate update) {
        if (holders > 0 && !update.entries().isEmpty()) {
            updates.addLast(update);
            if (updates.size() > MOST_KEPT) {
                updates.removeFirst();
            }
        }
    }

    /** The state on which the entry at this index was folded. */
    public CompletionStage<ClusterState> before(long index) {
        return at(index - 1, containing(index));
    }

    /** The state that the entry at this index left. */
    public CompletionStage<ClusterState> after(long index) {
        return at(index, containing(index));
    }

    private CompletionStage<ClusterState> at(long index, @Nullable ViewUpdate update) {
        return update == null
                ? history.stateAt(index)
                : CompletableFuture.completedFuture(Fold.apply(
                        update.before(),
                        update.entries().stream()
                                .takeWhile(entry -> entry.index() <= index)
                                .toList()));
    }

    private synchronized @Nullable ViewUpdate containing(long index) {
        return updates.stream()
                .filter(update -> update.before().index() < index
                        && index <= update.after().index())
                .findFirst()
                .orElse(null);
    }

    @Override
    public void close() {
        stopListening.run();
    }
}
