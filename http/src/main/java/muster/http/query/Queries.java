package muster.http.query;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import muster.http.edge.Request;
import muster.http.edge.Timers;
import muster.http.edge.WorkPool;
import muster.protocol.control.ControlPlane;
import org.apache.pekko.Done;
import org.apache.pekko.NotUsed;
import org.apache.pekko.stream.javadsl.Source;

/** One server's reads, in each of their forms: at once, blocking, streamed, and of the past. Every port shares it. */
public final class Queries implements AutoCloseable {
    private static final long CACHE_BYTES = 32L << 20;

    private final ControlPlane control;
    private final Timers timers;
    private final WorkPool pool =
            new WorkPool("http-query", Runtime.getRuntime().availableProcessors());
    private final AgeOrder ages = new AgeOrder();
    private final Results results;
    private final Subscriptions subscriptions;
    private final Runnable stopListening;

    public Queries(ControlPlane control, Timers timers) {
        this.control = control;
        this.timers = timers;
        results = new Results(control::view, pool, CACHE_BYTES);
        subscriptions = new Subscriptions(results, pool, timers);
        stopListening = control.listen(update -> {
            ages.changed(update);
            subscriptions.changed(update);
        });
    }

    public AgeOrder ages() {
        return ages;
    }

    public Results results() {
        return results;
    }

    public Subscriptions subscriptions() {
        return subscriptions;
    }

    public WorkPool pool() {
        return pool;
    }

    /** The first result above the index that is news, or the current one once the wait is over. */
    public CompletableFuture<Result> await(Request request, Query query, long index, Duration wait) {
        return results.read(query).thenCompose(current -> {
            if (current.index() > index) {
                return CompletableFuture.completedFuture(current);
            }
            request.park();
            Follower follower = subscriptions.follow(query, index);
            request.onEnd(timers.after(wait, follower::close));
            request.onEnd(follower::close);
            return follower.next()
                    .thenCompose(news ->
                            news.map(CompletableFuture::completedFuture).orElseGet(() -> results.refresh(query)));
        });
    }

    /** The results above the index, as fast as they are pulled, for as long as the stream runs. */
    public Source<Result, NotUsed> stream(Query query, long after) {
        return Source.unfoldResourceAsync(
                () -> CompletableFuture.completedFuture(subscriptions.follow(query, after)),
                Follower::next,
                follower -> {
                    follower.close();
                    return CompletableFuture.completedFuture(Done.getInstance());
                });
    }

    /** The result as it was at an index that this server's view has reached. */
    public CompletionStage<Result> at(Request request, Query query, long index) {
        return control.history()
                .stateAt(index)
                .thenCompose(then -> pool.submit(() -> {
                    request.requirePermittedIn(then);
                    return Result.of(query, then);
                }));
    }

    @Override
    public void close() {
        stopListening.run();
        pool.close();
    }
}
