package muster.http.ui;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.json.Json;
import muster.protocol.control.ControlPlane;
import muster.protocol.view.ClusterState;

/**
 * The bars of the timeline. The journal's index at the edges of each step tells how much happened in it, so no entry
 * has to be counted. Edges are multiples of the step, so that a later request finds all but the newest remembered.
 */
final class Activity {
    private static final int STEPS = 60;
    private static final long LONGEST_STEP_SECONDS = 10 * 24 * 3600;
    private static final int MOST_REMEMBERED = 2_000;

    private final ControlPlane control;
    private final Cache<Instant, Long> indexes = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MOST_REMEMBERED)
            .build();

    Activity(ControlPlane control) {
        this.control = control;
    }

    CompletionStage<Reply> answer(Request request) {
        long step = request.parameters().number("step", 0);
        if (step < 1 || step > LONGEST_STEP_SECONDS) {
            throw request.parameters().invalid("step", "1 to %d seconds".formatted(LONGEST_STEP_SECONDS));
        }
        Instant start = Instant.ofEpochSecond((Instant.now().getEpochSecond() / step + 1 - STEPS) * step);
        Edges edges = new Edges(request, control.view(), start, step);
        return edges.find(0)
                .thenCompose(first -> edges.find(STEPS))
                .thenCompose(last -> edges.fillBetween(0, STEPS))
                .thenApply(all -> {
                    ObjectNode json =
                            Json.object().put("Start", Json.time(start)).put("Step", step);
                    Arrays.stream(edges.found).forEach(json.putArray("Indexes")::add);
                    return Reply.json(json);
                });
    }

    /** Found one after another, so that a page that opens takes one reader of the journal and not sixty. */
    private final class Edges {
        final long[] found = new long[STEPS + 1];

        private final Request request;
        private final ClusterState now;
        private final Instant start;
        private final long step;

        Edges(Request request, ClusterState now, Instant start, long step) {
            this.request = request;
            this.now = now;
            this.start = start;
            this.step = step;
        }

        CompletableFuture<Void> find(int edge) {
            return request.resuming(indexAt(start.plusSeconds(edge * step), now))
                    .thenAccept(index -> found[edge] = index);
        }

        /** By halves, so that a stretch in which nothing happened costs nothing. */
        CompletableFuture<Void> fillBetween(int low, int high) {
            if (high - low == 1 || found[low] == found[high]) {
                Arrays.fill(found, low, high, found[low]);
                return CompletableFuture.completedFuture(null);
            }
            int middle = (low + high) / 2;
            return find(middle)
                    .thenCompose(done -> fillBetween(low, middle))
                    .thenCompose(done -> fillBetween(middle, high));
        }
    }

    private CompletionStage<Long> indexAt(Instant time, ClusterState now) {
        Long known = time.isBefore(now.time()) ? indexes.getIfPresent(time) : Long.valueOf(now.index());
        return known != null
                ? CompletableFuture.completedFuture(known)
                : control.history().indexAt(time).thenApply(index -> {
                    indexes.put(time, index);
                    return index;
                });
    }
}
