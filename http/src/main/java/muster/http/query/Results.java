package muster.http.query;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import muster.http.edge.WorkPool;
import muster.protocol.row.Row;
import muster.protocol.row.Scope;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** Evaluates queries on a pool. Equal ones that arrive together, or while nothing of theirs changes, share the work. */
public final class Results {
    /** What a query and its bookkeeping are taken to weigh, so that empty answers are not free. */
    private static final int OVERHEAD_BYTES = 2048;

    private final Supplier<ClusterState> view;
    private final WorkPool pool;
    private final Cache<Query, Result> recent;
    private final ConcurrentMap<Query, Flight> underWay = new ConcurrentHashMap<>();
    private final LongAdder evaluations = new LongAdder();

    /** An evaluation. Until it starts it has no state, and will be fresh enough for anyone. */
    private static final class Flight {
        final CompletableFuture<Result> result = new CompletableFuture<>();

        @Nullable
        ClusterState state;
    }

    public Results(Supplier<ClusterState> view, WorkPool pool, long cacheBytes) {
        this.view = view;
        this.pool = pool;
        recent = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(cacheBytes)
                .weigher((Query query, Result result) -> weightOf(result))
                .build();
    }

    /** A quarter is added for the compressed copy. */
    private static int weightOf(Result result) {
        int size = result.answer().body().size();
        return OVERHEAD_BYTES + size + size / 4;
    }

    /** A result at least as new as the view is now. Throws if it needs work for which the pool has no room. */
    public CompletableFuture<Result> read(Query query) {
        return read(query, true);
    }

    /** The same for a subscription, which was admitted earlier and is never refused. */
    CompletableFuture<Result> refresh(Query query) {
        return read(query, false);
    }

    private CompletableFuture<Result> read(Query query, boolean refusable) {
        ClusterState state = view.get();
        Result cached = recent.getIfPresent(query);
        if (cached != null && surelyUnchanged(query, state, cached.asOf())) {
            return CompletableFuture.completedFuture(cached.confirmedAt(state.index()));
        }
        Flight fresh = new Flight();
        Flight flight = underWay.compute(query, (same, earlier) -> {
            if (earlier != null && (earlier.state == null || surelyUnchanged(query, state, earlier.state.index()))) {
                return earlier;
            }
            if (refusable) {
                pool.requireRoom();
            }
            return fresh;
        });
        if (flight == fresh) {
            pool.execute(() -> fly(query, fresh));
        }
        return requireNonNull(flight).result.thenApply(result -> result.confirmedAt(state.index()));
    }

    /** Looks at no more than single rows and whole tables, so it is quick enough for any thread. */
    private static boolean surelyUnchanged(Query query, ClusterState state, long since) {
        if (state.index() <= since) {
            return true;
        }
        for (Scope scope : query.scopes()) {
            if (state.indexOf(scope instanceof Row ? scope : scope.table().all()) > since) {
                return false;
            }
        }
        return true;
    }

    private void fly(Query query, Flight flight) {
        try {
            // Taken under the map's lock, so that whoever joins either sees the state or precedes it.
            underWay.compute(query, (same, listed) -> {
                flight.state = view.get();
                return listed;
            });
            Result result = evaluate(query, requireNonNull(flight.state));
            recent.asMap().merge(query, result, (old, later) -> later.asOf() >= old.asOf() ? later : old);
            underWay.remove(query, flight);
            flight.result.complete(result);
        } catch (RuntimeException | Error e) {
            underWay.remove(query, flight);
            flight.result.completeExceptionally(e);
        }
    }

    private Result evaluate(Query query, ClusterState state) {
        Result cached = recent.getIfPresent(query);
        if (cached != null && cached.asOf() > 0 && cached.index() == query.indexIn(state)) {
            return cached.confirmedAt(state.index());
        }
        evaluations.increment();
        return Result.of(query, state);
    }

    /** How many answers have been worked out, as opposed to shared. */
    public long evaluations() {
        return evaluations.sum();
    }

    public long cachedBytes() {
        recent.cleanUp();
        return recent.policy().eviction().orElseThrow().weightedSize().orElse(0);
    }
}
