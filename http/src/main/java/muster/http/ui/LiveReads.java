package muster.http.ui;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import muster.http.acl.Rules;
import muster.http.edge.ApiException;
import muster.http.edge.Body;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.RouteTable;
import muster.http.edge.Timers;
import muster.http.json.Json;
import muster.http.port.InnerReads;
import muster.http.query.ServerSentEvents;
import org.apache.pekko.NotUsed;
import org.apache.pekko.http.javadsl.model.ContentTypes;
import org.apache.pekko.http.javadsl.model.HttpHeader;
import org.apache.pekko.http.javadsl.model.Uri;
import org.apache.pekko.http.scaladsl.model.IllegalUriException;
import org.apache.pekko.japi.Pair;
import org.apache.pekko.stream.javadsl.Source;
import org.apache.pekko.util.ByteString;

/**
 * Several reads in one stream of server-sent events, since a browser opens only six connections to a host.
 *
 * <p>Each is a blocking query of its own route, made again and again with the caller's token, so each meets its
 * route's rule. A frame's data has {@code Read}, the position of the read, and one of {@code Result}, {@code Patch}
 * (see {@link ListPatch}) and {@code Error}, which comes with its {@code Status}.
 */
public final class LiveReads {
    private static final int MOST_READS = 16;

    /** An eye follows no more than four changes a second. */
    private static final Duration AFTER_ANSWER = Duration.ofMillis(250);

    private static final Duration AFTER_REFUSAL = Duration.ofSeconds(2);

    private final Timers timers;
    private final Executor pool;

    public LiveReads(Timers timers, Executor pool) {
        this.timers = timers;
        this.pool = pool;
    }

    /** Follows those of the routes that can block. */
    public Route route(List<Route> api) {
        RouteTable blocking = new RouteTable(api.stream()
                .filter(route ->
                        route.methods().contains("GET") && route.parameters().contains("index"))
                .toList());
        return Route.get("/v1/ui/stream", request -> stream(request, blocking).now())
                .taking("read")
                .needs(Rules.FILTERED);
    }

    private Reply stream(Request request, RouteTable blocking) {
        List<Uri> targets =
                request.parameters().all("read").stream().map(LiveReads::target).toList();
        if (targets.isEmpty() || targets.size() > MOST_READS) {
            throw ApiException.badRequest("give \"read\" 1 to %d times, not %d".formatted(MOST_READS, targets.size()));
        }
        request.park();
        List<Read> reads = IntStream.range(0, targets.size())
                .mapToObj(position -> new Read(position, targets.get(position), new InnerReads(blocking, request)))
                .toList();
        return ServerSentEvents.reply(Source.from(reads).flatMapMerge(MOST_READS, Read::frames));
    }

    private static Uri target(String text) {
        try {
            Uri uri = Uri.create(text);
            if (uri.isRelative() && uri.host().isEmpty() && uri.path().startsWith("/v1/")) {
                return uri;
            }
        } catch (IllegalUriException e) {
            throw ApiException.badRequest(
                    "invalid read \"%s\": %s".formatted(text, e.info().summary()));
        }
        throw ApiException.badRequest("invalid read \"%s\": expected a path under /v1/".formatted(text));
    }

    /**
     * What the caller has been told of one read.
     *
     * @param status 0 before the first answer
     * @param index 0 after a refusal
     */
    private record Told(int status, long index, Body body) {
        static final Told NOTHING = new Told(0, 0, Body.EMPTY);

        static Told of(Reply reply) {
            if (!(reply.content() instanceof Reply.Whole whole)
                    || (reply.status() == 200 && !reply.type().equals(ContentTypes.APPLICATION_JSON))) {
                return new Told(400, 0, Body.utf8("only a read whose answer is one JSON value can be followed"));
            }
            long index = reply.headers().stream()
                    .filter(header -> header.is("x-nomad-index") || header.is("x-consul-index"))
                    .map(HttpHeader::value)
                    .mapToLong(Long::parseUnsignedLong)
                    .findFirst()
                    .orElse(0);
            return new Told(reply.status(), index, whole.body());
        }

        Duration pause() {
            return status == 0 ? Duration.ZERO : index == 0 ? AFTER_REFUSAL : AFTER_ANSWER;
        }
    }

    private final class Read {
        private final int position;
        private final Uri target;
        private final InnerReads inner;

        Read(int position, Uri target, InnerReads inner) {
            this.position = position;
            this.target = target;
            this.inner = inner;
        }

        Source<ByteString, NotUsed> frames() {
            return Source.unfoldAsync(Told.NOTHING, this::next).filter(ByteString::nonEmpty);
        }

        private CompletionStage<Optional<Pair<Told, ByteString>>> next(Told before) {
            CompletableFuture<Uri> due = new CompletableFuture<>();
            String query = "index=" + Long.toUnsignedString(before.index()) + "&"
                    + target.rawQueryString().orElse("");
            timers.after(before.pause(), () -> due.complete(target.rawQueryString(query)));
            return due.thenComposeAsync(inner::get, pool)
                    .thenApply(Told::of)
                    .thenApplyAsync(now -> Optional.of(Pair.create(now, frame(before, now))), pool);
        }

        /** Empty if there is no news. */
        private ByteString frame(Told before, Told now) {
            ByteString body = now.body().bytes();
            if (now.status() == before.status() && body.equals(before.body().bytes())) {
                return ByteString.emptyByteString();
            }
            if (now.status() != 200) {
                Body error = Json.encode(Json.object()
                        .put("Read", position)
                        .put("Status", now.status())
                        .put("Error", body.utf8String()));
                return ServerSentEvents.frame(now.index(), "", error.bytes());
            }
            byte[] patch = before.status() == 200
                    ? ListPatch.between(before.body().bytes().toArrayUnsafe(), body.toArrayUnsafe())
                    : null;
            ByteString head = ByteString.fromString(
                    "{\"Read\":%d,\"%s\":".formatted(position, patch == null ? "Result" : "Patch"));
            ByteString value = patch == null ? body : ByteString.fromArrayUnsafe(patch);
            return ServerSentEvents.frame(now.index(), "", head.concat(value).concat(ByteString.fromString("}")));
        }
    }
}
