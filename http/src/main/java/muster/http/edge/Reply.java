package muster.http.edge;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import muster.http.json.Json;
import org.apache.pekko.NotUsed;
import org.apache.pekko.http.impl.engine.server.UpgradeToOtherProtocolResponseHeader;
import org.apache.pekko.http.javadsl.model.ContentType;
import org.apache.pekko.http.javadsl.model.ContentTypes;
import org.apache.pekko.http.javadsl.model.HttpHeader;
import org.apache.pekko.http.javadsl.model.headers.RawHeader;
import org.apache.pekko.stream.javadsl.Flow;
import org.apache.pekko.stream.javadsl.Source;
import org.apache.pekko.util.ByteString;

/** What a handler answers. */
public record Reply(int status, ContentType type, Content content, List<HttpHeader> headers) {
    public sealed interface Content {}

    public record Whole(Body body) implements Content {}

    /** Pulled only as fast as the caller reads, and cancelled when the caller leaves. */
    public record Streamed(Source<ByteString, ?> chunks) implements Content {}

    public static Reply of(int status, ContentType type, Body body) {
        return new Reply(status, type, new Whole(body), List.of());
    }

    public static Reply json(Body body) {
        return of(200, ContentTypes.APPLICATION_JSON, body);
    }

    public static Reply json(JsonNode value) {
        return json(Json.encode(value));
    }

    public static Reply text(int status, String text) {
        return text(status, Body.utf8(text));
    }

    public static Reply text(int status, Body text) {
        return of(status, ContentTypes.TEXT_PLAIN_UTF8, text);
    }

    public static Reply empty() {
        return of(200, ContentTypes.NO_CONTENT_TYPE, Body.EMPTY);
    }

    public static Reply stream(ContentType type, Source<ByteString, ?> chunks) {
        return new Reply(200, type, new Streamed(chunks), List.of()).with("Cache-Control", "no-cache");
    }

    /**
     * A 101, after which the connection's bytes go through the flow. The header that does this is not in Pekko's public
     * API, whose websockets cannot carry a reason for closing.
     */
    public static Reply switching(String protocol, Flow<ByteString, ByteString, ?> bytes) {
        HttpHeader takeOver = new UpgradeToOtherProtocolResponseHeader(
                bytes.<Object>mapMaterializedValue(any -> NotUsed.getInstance()).asScala());
        return new Reply(
                        101,
                        ContentTypes.NO_CONTENT_TYPE,
                        new Whole(Body.EMPTY),
                        List.of(takeOver, org.apache.pekko.http.javadsl.model.headers.Connection.create("Upgrade")))
                .with("Upgrade", protocol);
    }

    public static Reply refusal(ApiException refusal) {
        Reply reply = text(refusal.status(), refusal.getMessage()).with("X-Content-Type-Options", "nosniff");
        return refusal.status() == 429 || refusal.status() == 503 ? reply.with("Retry-After", "1") : reply;
    }

    public Reply withStatus(int changed) {
        return new Reply(changed, type, content, headers);
    }

    public Reply with(String header, String value) {
        List<HttpHeader> more = new ArrayList<>(headers);
        more.add(RawHeader.create(header, value));
        return new Reply(status, type, content, more);
    }

    public CompletableFuture<Reply> now() {
        return CompletableFuture.completedFuture(this);
    }
}
