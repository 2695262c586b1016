package muster.http.port;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import muster.http.edge.ApiException;
import muster.http.edge.Parameters;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.RouteTable;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.Uri;
import org.jspecify.annotations.Nullable;

/** Reads other routes on behalf of one request, one at a time. Each read meets its route's own rule and limits. */
public final class InnerReads {
    private final RouteTable routes;
    private final Request outer;
    private @Nullable Request current;
    private boolean ended;

    public InnerReads(RouteTable routes, Request outer) {
        this.routes = routes;
        this.outer = outer;
        outer.onEnd(this::end);
    }

    /** A refusal is a reply too. A read that still waits when the outer request ends is given up. */
    public CompletionStage<Reply> get(Uri uri) {
        return CompletableFuture.completedFuture(uri)
                .thenCompose(this::dispatch)
                .exceptionally(
                        failure -> Exchanges.explain(HttpRequest.create().withUri(uri), ApiException.causeOf(failure)));
    }

    private CompletionStage<Reply> dispatch(Uri uri) {
        List<String> segments = new ArrayList<>();
        uri.pathSegments().forEach(segments::add);
        Parameters parameters = Parameters.parse(uri.rawQueryString().orElse(""));
        RouteTable.Match match = routes.find("GET", segments, parameters);
        Request inner;
        synchronized (this) {
            if (ended) {
                throw new ApiException(408, "the caller left");
            }
            inner = outer.sibling(uri, match, parameters);
            current = inner;
        }
        return CompletableFuture.completedFuture(inner)
                .thenCompose(match.route().handler()::handle)
                .whenComplete((reply, failure) -> inner.end());
    }

    private void end() {
        Request waiting;
        synchronized (this) {
            ended = true;
            waiting = current;
        }
        if (waiting != null) {
            waiting.end();
        }
    }
}
