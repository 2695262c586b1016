package muster.http.region;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.http.edge.ApiException;
import muster.http.edge.Body;
import muster.http.edge.Parameters;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.protocol.control.ServerInfo;
import org.apache.pekko.Done;
import org.apache.pekko.NotUsed;
import org.apache.pekko.http.javadsl.model.ContentType;
import org.apache.pekko.http.javadsl.model.ContentTypes;
import org.apache.pekko.http.javadsl.model.HttpHeader;
import org.apache.pekko.http.javadsl.model.headers.RawHeader;
import org.apache.pekko.japi.Pair;
import org.apache.pekko.stream.javadsl.Flow;
import org.apache.pekko.stream.javadsl.Keep;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;
import org.apache.pekko.util.ByteString;

/**
 * Passes a request that names another region to a server there, and its answer back, each as fast as the other side
 * reads. The token travels with it, so only that region's ACLs apply. Nothing is sent twice.
 */
public final class Forwarding {
    private static final String HOPS = "X-Muster-Hops";

    /** To the region named, on to the authoritative one, and to one server there. */
    private static final int MOST_HOPS = 3;

    private static final int LARGEST_WHOLE_ANSWER = 256 << 10;

    /** Those of one connection, and those that each side sets for itself. */
    private static final Set<String> NOT_PASSED = Set.of(
            "accept-encoding",
            "connection",
            "content-length",
            "content-type",
            "date",
            "expect",
            "host",
            "keep-alive",
            "remote-address",
            "te",
            "timeout-access",
            "tls-session-info",
            "transfer-encoding",
            "upgrade",
            "x-muster-hops");

    private final Federation federation;
    private final String ownRegion;

    public Forwarding(Federation federation) {
        this.federation = federation;
        ownRegion = federation.ownRegion();
    }

    /** The same route, answered elsewhere if the request names another region or its handler throws {@link Elsewhere}. */
    public Route around(Route route) {
        // As in Nomad, what an agent says of itself is the same whatever region is named.
        boolean aboutAgent = route.pattern().matches("/v1/(agent/.*|metrics|regions)");
        return route.handledBy(request -> {
            Parameters parameters = request.parameters();
            String region = parameters.text("region");
            if (!region.isEmpty()
                    && !region.equals(ownRegion)
                    && (!aboutAgent || parameters.has("server_id") || parameters.has("node_id"))) {
                return forward(request, route, new Elsewhere(region));
            }
            try {
                CompletableFuture<Reply> reply = route.handler().handle(request).toCompletableFuture();
                return request.method().equals("GET") && !aboutAgent
                        ? reply
                        : reply.exceptionallyCompose(
                                failure -> ApiException.causeOf(failure) instanceof Elsewhere elsewhere
                                        ? forward(request, route, elsewhere)
                                        : CompletableFuture.failedFuture(failure));
            } catch (Elsewhere elsewhere) {
                return forward(request, route, elsewhere);
            }
        });
    }

    private CompletionStage<Reply> forward(Request request, Route route, Elsewhere elsewhere) {
        String hops = request.header(HOPS) + "+";
        if (hops.length() > MOST_HOPS) {
            throw new ApiException(508, "the regions disagree on who answers this request");
        }
        ServerInfo server = elsewhere.server();
        CompletableFuture<Federation.Loan> borrowed =
                server == null ? federation.borrow(elsewhere.region()) : federation.borrow(server);
        // Counted against the other region's own limit, so that one that hangs takes no place from local callers.
        request.parkUncounted();
        return borrowed.thenCompose(loan -> {
            CompletableFuture<Reply> reply = send(
                            request,
                            route.mode() == Route.Mode.UPLOAD,
                            head -> {
                                head.setUri(target(request, elsewhere.region()));
                                head.headers()
                                        .set("Host", loan.target().address())
                                        .set(HOPS, hops);
                            },
                            loan)
                    .thenCompose(head -> relay(head, loan.line()));
            return reply.exceptionally(failure -> {
                throw new ApiException(
                        502, "region \"%s\" did not answer: %s".formatted(elsewhere.region(), Dialler.reason(failure)));
            });
        });
    }

    private static String target(Request request, String region) {
        return Stream.concat(
                        Stream.of(request.rawQuery().split("&", -1))
                                .filter(pair -> !pair.isEmpty() && !pair.matches("region(=.*)?")),
                        Stream.of("region=" + URLEncoder.encode(region, StandardCharsets.UTF_8)))
                .collect(Collectors.joining("&", request.rawPath() + "?", ""));
    }

    private static CompletableFuture<HttpResponse> send(
            Request request, boolean upload, Consumer<HttpRequest> addressing, Federation.Loan loan) {
        Line line = loan.line();
        HttpMethod method = HttpMethod.valueOf(request.method());
        HttpRequest head = upload
                ? new DefaultHttpRequest(HttpVersion.HTTP_1_1, method, "/")
                : new DefaultFullHttpRequest(
                        HttpVersion.HTTP_1_1,
                        method,
                        "/",
                        Unpooled.wrappedBuffer(request.body().toArrayUnsafe()));
        CompletableFuture<HttpResponse> answer;
        try {
            addressing.accept(head);
            copyHeaders(request, head);
            if (upload) {
                HttpUtil.setTransferEncodingChunked(head, true);
            } else {
                HttpUtil.setContentLength(head, request.body().size());
            }
            answer = line.begin(head);
        } finally {
            // Only now, or a caller that has left already would hand back a connection that is about to be used.
            request.onEnd(() -> line.afterUse(loan.release()));
        }
        if (upload) {
            var unused = request.upload(into(line)).whenComplete((done, failure) -> {
                if (failure == null) {
                    line.endRequest();
                } else {
                    line.abort("the upload was cut short");
                }
            });
        }
        return answer;
    }

    private static void copyHeaders(Request request, HttpRequest head) {
        for (HttpHeader header : request.headers()) {
            if (!NOT_PASSED.contains(header.lowercaseName())) {
                head.headers().add(header.name(), header.value());
            }
        }
        if (!request.contentType().equals(ContentTypes.NO_CONTENT_TYPE)) {
            head.headers().set("Content-Type", request.contentType().toString());
        }
        if (!request.header("Upgrade").isEmpty()) {
            head.headers().set("Connection", "Upgrade").set("Upgrade", request.header("Upgrade"));
        }
    }

    private static Sink<ByteString, CompletionStage<Done>> into(Line line) {
        return Flow.of(ByteString.class)
                .mapAsync(1, line::write)
                .takeWhile(taken -> taken)
                .toMat(Sink.ignore(), Keep.right());
    }

    private static CompletableFuture<Reply> relay(HttpResponse head, Line line) {
        int status = head.status().code();
        List<HttpHeader> headers = head.headers().entries().stream()
                .filter(header -> !NOT_PASSED.contains(header.getKey().toLowerCase(Locale.ROOT)))
                .<HttpHeader>map(header -> RawHeader.create(header.getKey(), header.getValue()))
                .toList();
        String named = head.headers().get("Content-Type");
        ContentType type = named == null ? ContentTypes.NO_CONTENT_TYPE : ContentTypes.parse(named);
        boolean bodiless = status == 204 || status == 304;
        if (bodiless
                || (HttpUtil.getContentLength(head, Long.MAX_VALUE) <= LARGEST_WHOLE_ANSWER
                        && status != Line.SWITCHING)) {
            return line.rest(LARGEST_WHOLE_ANSWER)
                    .thenApply(body ->
                            new Reply(status, type, new Reply.Whole(Body.owning(body.toArrayUnsafe())), headers));
        }
        Source<ByteString, NotUsed> body = Source.unfoldAsync(
                line, from -> from.next().thenApply(piece -> piece.map(bytes -> Pair.create(from, bytes))));
        if (status == Line.SWITCHING) {
            Reply opening = Reply.switching(
                    head.headers().get("Upgrade", ""),
                    Flow.fromSinkAndSource(
                            into(line).mapMaterializedValue(sent -> sent.whenComplete((done, failure) -> line.close())),
                            body));
            for (HttpHeader header : headers) {
                opening = opening.with(header.name(), header.value());
            }
            return opening.now();
        }
        return new Reply(status, type, new Reply.Streamed(body), headers).now();
    }
}
