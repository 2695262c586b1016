package muster.http.rpc;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import muster.http.edge.ApiException;
import muster.http.edge.Request;
import muster.http.edge.Timers;
import muster.http.query.Follower;
import muster.http.query.Queries;
import muster.http.query.Query;
import muster.http.query.Result;
import muster.protocol.schema.Bytes;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits on behalf of one agent until any of its queries has changed, through the subscriptions that all readers share. */
record NewsPoll(Queries queries, Timers timers) {
    private static final Logger LOG = LoggerFactory.getLogger(NewsPoll.class);
    /** Results beyond this wait for the next call, which comes at once. */
    private static final int MOST_ANSWER_BYTES = 4 << 20;

    /** A query, with the index and the fingerprint of the result that the agent has. */
    record Asked<T>(
            T subject, Query query, long after, @Nullable Long fingerprint) {
        /** An index beyond the end is from a journal that is gone. */
        static <T> Asked<T> in(ClusterState state, T subject, Query query, long seen, @Nullable Long fingerprint) {
            return new Asked<>(subject, query, seen > state.index() ? 0 : seen, fingerprint);
        }

        boolean isOlderThan(Result result) {
            return result.index() > after;
        }

        boolean differsFrom(Result result) {
            return isOlderThan(result) || !Objects.equals(fingerprint, result.fingerprint());
        }
    }

    /** Has no body if the agent has it already. */
    record News<T>(
            T subject,
            long index,
            long fingerprint,
            @Nullable Bytes body) {}

    /** Completes when there may be news, or when the wait is over. */
    <T> CompletableFuture<Boolean> await(Request request, List<Asked<T>> asked, Duration wait) {
        CompletableFuture<Boolean> woken = new CompletableFuture<>();
        request.onEnd(timers.after(ClientProtocol.bounded(wait), () -> woken.complete(false)));
        for (Asked<T> one : asked) {
            Follower follower = queries.subscriptions().follow(one.query(), one.after());
            request.onEnd(follower::close);
            wakeOnNews(follower, woken);
        }
        return woken;
    }

    private static void wakeOnNews(Follower follower, CompletableFuture<Boolean> woken) {
        var unused = follower.next().whenComplete((news, failure) -> {
            if (isOwnFault(failure)) {
                wakeOnNews(follower, woken);
            } else {
                woken.complete(true);
            }
        });
    }

    /** A query whose filter does not fit the data has no result, and must not keep the agent's others from theirs. */
    private static boolean isOwnFault(@Nullable Throwable failure) {
        return failure != null
                && ApiException.causeOf(failure) instanceof ApiException refusal
                && refusal.status() == 400;
    }

    private CompletableFuture<Optional<Result>> read(Asked<?> asked) {
        return queries.results().read(asked.query()).thenApply(Optional::of).exceptionallyCompose(failure -> {
            if (!isOwnFault(failure)) {
                return CompletableFuture.failedFuture(failure);
            }
            LOG.warn(
                    "Watch {} of an agent has no result: {}",
                    asked.subject(),
                    ApiException.causeOf(failure).getMessage());
            return CompletableFuture.completedFuture(Optional.empty());
        });
    }

    <T> CompletableFuture<List<News<T>>> gather(List<Asked<T>> unordered, BiPredicate<Asked<T>, Result> isNews) {
        // The longest unserved first, so that busy queries with large results cannot starve the rest.
        List<Asked<T>> asked = unordered.stream()
                .sorted(Comparator.comparingLong(Asked::after))
                .toList();
        List<CompletableFuture<Optional<Result>>> reads =
                asked.stream().map(this::read).toList();
        return CompletableFuture.allOf(reads.toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> {
                    List<News<T>> results = new ArrayList<>();
                    long bytes = 0;
                    for (int at = 0; at < asked.size() && bytes < MOST_ANSWER_BYTES; at++) {
                        Result result = reads.get(at).join().orElse(null);
                        if (result != null && isNews.test(asked.get(at), result)) {
                            News<T> news = news(asked.get(at), result);
                            bytes += news.body() == null ? 0 : news.body().size();
                            results.add(news);
                        }
                    }
                    return results;
                });
    }

    private static <T> News<T> news(Asked<T> asked, Result result) {
        boolean known = Objects.equals(asked.fingerprint(), result.fingerprint());
        return new News<>(
                asked.subject(),
                result.index(),
                result.fingerprint(),
                known ? null : Bytes.copyOf(result.answer().json().bytes().toArrayUnsafe()));
    }
}
