package muster.http.audit;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import muster.http.edge.ApiException;
import muster.http.edge.Parameters;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.nomad.Reads;
import muster.protocol.control.BeforeRetentionException;
import muster.protocol.control.ControlPlane;
import muster.protocol.control.History;
import muster.protocol.view.ClusterState;

/** The journal as an audit log. */
public final class AuditRoutes {
    private static final int DEFAULT_PER_PAGE = 1_000;

    private final ControlPlane control;
    private final Reads reads;
    private final Executor pool;

    private AuditRoutes(ControlPlane control, Reads reads, Executor pool) {
        this.control = control;
        this.reads = reads;
        this.pool = pool;
    }

    public static List<Route> of(ControlPlane control, Reads reads, Executor pool) {
        AuditRoutes routes = new AuditRoutes(control, reads, pool);
        return List.of(Route.get("/v1/audit/events", routes::events)
                .taking("from", "to", "since", "until", "entity", "actor", "type", "per_page", "next_token")
                .needs(ReadableEntries.RULE));
    }

    private CompletionStage<Reply> events(Request request) {
        Parameters parameters = request.parameters();
        EntryFilter filter = EntryFilter.of(parameters);
        int perPage = parameters.count("per_page") == 0 ? DEFAULT_PER_PAGE : parameters.count("per_page");
        return reads.view(request)
                .thenCompose(state -> first(parameters)
                        .thenCombine(
                                last(parameters, state),
                                (first, last) -> new PageScan(
                                                control.history(),
                                                pool,
                                                filter.and(new ReadableEntries(request.sight(), state)),
                                                first,
                                                last,
                                                perPage)
                                        .start())
                        .thenCompose(page -> {
                            request.onEnd(() -> page.completeExceptionally(new ApiException(408, "the caller left")));
                            return page;
                        })
                        .thenApply(page -> reads.stamped(Reply.json(page.body()), state.index(), page.nextToken())));
    }

    /** An index that is named must still be kept; a time need not be. */
    private CompletionStage<Long> first(Parameters parameters) {
        long named = Math.max(parameters.number("from", 0), parameters.number("next_token", 0));
        Instant since = parameters.time("since");
        History history = control.history();
        CompletionStage<Long> before =
                since == null ? CompletableFuture.completedFuture(0L) : history.indexAt(since.minusNanos(1));
        return history.oldestIndex().thenCombine(before, (oldest, earlier) -> {
            if (named > 0 && named < oldest) {
                throw new BeforeRetentionException(named, oldest);
            }
            return Math.max(Math.max(named, oldest), earlier + 1);
        });
    }

    private CompletionStage<Long> last(Parameters parameters, ClusterState state) {
        long named = Math.min(state.index(), parameters.number("to", Long.MAX_VALUE));
        Instant until = parameters.time("until");
        return until == null
                ? CompletableFuture.completedFuture(named)
                : control.history().indexAt(until).thenApply(index -> Math.min(index, named));
    }
}
