package muster.http.port;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.regex.Pattern;
import muster.http.edge.ApiException;
import muster.http.edge.Body;
import muster.http.edge.Encore;
import muster.http.edge.Lifetime;
import muster.http.edge.Parameters;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.RouteTable;
import muster.http.edge.Usage;
import muster.http.edge.WorkPool;
import muster.http.json.Json;
import muster.protocol.control.BeforeRetentionException;
import muster.protocol.control.UnavailableException;
import org.apache.pekko.http.javadsl.model.ContentTypes;
import org.apache.pekko.http.javadsl.model.HttpEntities;
import org.apache.pekko.http.javadsl.model.HttpHeader;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.http.javadsl.model.ResponseEntity;
import org.apache.pekko.http.javadsl.model.headers.RawHeader;
import org.apache.pekko.stream.KillSwitches;
import org.apache.pekko.stream.Materializer;
import org.apache.pekko.stream.javadsl.Keep;
import org.apache.pekko.stream.javadsl.Source;
import org.apache.pekko.util.ByteString;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Takes one request to its response: route, body, handler, errors, compression. */
final class Exchanges {
    private static final Logger LOG = LoggerFactory.getLogger(Exchanges.class);
    /** What fits one packet gains nothing from compression. */
    private static final int SMALLEST_COMPRESSED = 1400;

    private static final List<HttpHeader> GZIPPED =
            List.of(RawHeader.create("Content-Encoding", "gzip"), RawHeader.create("Vary", "Accept-Encoding"));
    private static final Pattern GZIP_ACCEPTED = Pattern.compile("gzip(?!\\s*;\\s*q=0(\\.0*)?\\s*(,|$))");

    private final RouteTable routes;
    private final Port port;
    private final WorkPool pool;
    private final Materializer materializer;
    private final Bodies bodies;
    private final Level logLevel;
    private final Encore<Reply, HttpResponse> forTheWoken = new Encore<>(Exchanges::uncompressed);

    Exchanges(RouteTable routes, Port port, WorkPool pool, Materializer materializer) {
        this.routes = routes;
        this.port = port;
        this.pool = pool;
        this.materializer = materializer;
        boolean forClients = port.name().equals("rpc");
        // Every client keeps a poll waiting, whose body lists all that its templates read.
        long shareOfHeap = forClients ? Runtime.getRuntime().maxMemory() / 8 : 0;
        bodies = new Bodies(materializer, Math.max(Bodies.USUAL_BUDGET_BYTES, shareOfHeap));
        // Heartbeats would drown everything else.
        logLevel = forClients ? Level.TRACE : Level.DEBUG;
    }

    CompletionStage<HttpResponse> answer(HttpRequest http, Lifetime lifetime) {
        return CompletableFuture.completedFuture(http)
                .thenCompose(request -> dispatch(request, lifetime))
                .exceptionally(failure -> explain(http, ApiException.causeOf(failure)))
                .thenCompose(reply -> encode(http, reply, lifetime));
    }

    private CompletionStage<Reply> dispatch(HttpRequest http, Lifetime lifetime) {
        List<String> segments = new ArrayList<>();
        http.getUri().pathSegments().forEach(segments::add);
        Parameters parameters = Parameters.parse(http.getUri().rawQueryString().orElse(""));
        RouteTable.Match match = routes.find(http.method().value(), segments, parameters);
        Route route = match.route();
        boolean pretty = parameters.flag("pretty");
        lifetime.tab().routed(http.method().value(), route.pattern());
        CompletionStage<ByteString> body = route.mode() == Route.Mode.UPLOAD
                ? CompletableFuture.completedFuture(ByteString.emptyByteString())
                : bodies.read(http.entity(), lifetime);
        CompletionStage<Reply> reply = body.thenCompose(bytes -> {
            lifetime.tab().arrived();
            Request request = new Request(
                    http, match.variables(), parameters, bytes, lifetime, port.parking(), pool, materializer);
            return route.mode() == Route.Mode.POOLED
                    ? pool.submit(() -> route.handler().handle(request)).thenCompose(Function.identity())
                    : route.handler().handle(request);
        });
        return pretty ? reply.thenApplyAsync(Exchanges::indented, pool) : reply;
    }

    private static Reply indented(Reply reply) {
        return reply.content() instanceof Reply.Whole whole && reply.type().equals(ContentTypes.APPLICATION_JSON)
                ? new Reply(reply.status(), reply.type(), new Reply.Whole(Json.indent(whole.body())), reply.headers())
                : reply;
    }

    static Reply explain(HttpRequest http, Throwable failure) {
        if (failure instanceof ApiException refusal) {
            return Reply.refusal(refusal);
        }
        if (failure instanceof UnavailableException || failure instanceof BeforeRetentionException) {
            int status = failure instanceof UnavailableException ? 503 : 410;
            return Reply.refusal(new ApiException(status, String.valueOf(failure.getMessage())));
        }
        if (failure instanceof RouteTable.WrongMethod wrong) {
            String message = "this route takes %s, not %s"
                    .formatted(wrong.allowed, http.method().value());
            return Reply.text(405, message).with("Allow", wrong.allowed);
        }
        LOG.error("{} {} failed", http.method().value(), http.getUri().path(), failure);
        return Reply.text(500, "internal error: the server's log has the details");
    }

    private CompletionStage<HttpResponse> encode(HttpRequest http, Reply reply, Lifetime lifetime) {
        port.traffic().count(reply.status());
        Usage.Tab tab = lifetime.tab();
        tab.answered(reply.status(), reply.content() instanceof Reply.Streamed);
        if (LOG.isEnabledForLevel(logLevel)) {
            LOG.atLevel(logLevel).log("{}: {}", tab, reply.status());
        }
        if (reply.content() instanceof Reply.Streamed streamed) {
            Source<ByteString, ?> chunks = boundTo(lifetime, streamed.chunks().map(chunk -> {
                tab.sent(chunk.size());
                return chunk;
            }));
            return CompletableFuture.completedFuture(response(reply, HttpEntities.createChunked(reply.type(), chunks)));
        }
        Body body = ((Reply.Whole) reply.content()).body();
        tab.sent(body.size());
        if (body.size() < SMALLEST_COMPRESSED
                || !GZIP_ACCEPTED
                        .matcher(Request.header(http, "Accept-Encoding"))
                        .find()) {
            return CompletableFuture.completedFuture(
                    lifetime.hasParked() ? forTheWoken.of(reply) : uncompressed(reply));
        }
        return body.gzipped(pool).thenApply(packed -> response(reply, packed).addHeaders(GZIPPED));
    }

    /** The stream ends with the request, and the request with the stream. */
    private static Source<ByteString, ?> boundTo(Lifetime lifetime, Source<ByteString, ?> chunks) {
        return chunks.viaMat(KillSwitches.single(), Keep.right()).watchTermination((stop, done) -> {
            lifetime.onEnd(stop::shutdown);
            return done.whenComplete((ignored, failure) -> lifetime.end());
        });
    }

    private static HttpResponse uncompressed(Reply reply) {
        return response(reply, ((Reply.Whole) reply.content()).body().bytes());
    }

    static HttpResponse response(Reply reply, ByteString body) {
        return response(reply, HttpEntities.create(reply.type(), body));
    }

    private static HttpResponse response(Reply reply, ResponseEntity entity) {
        return HttpResponse.create()
                .withStatus(reply.status())
                .addHeaders(reply.headers())
                .withEntity(entity);
    }
}
