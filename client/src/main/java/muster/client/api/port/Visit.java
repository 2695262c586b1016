package muster.client.api.port;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import muster.protocol.acl.Secrets;
import muster.protocol.rpc.ClientApi;
import muster.protocol.rpc.WebSocketHandshake;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentLengthStrategy;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpVersion;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.http.message.BasicHeader;
import org.apache.hc.core5.http.message.HeaderGroup;
import org.apache.hc.core5.http.message.MessageSupport;
import org.apache.hc.core5.http.protocol.HttpDateGenerator;
import org.jspecify.annotations.Nullable;

/** One request at a {@link Port}, and its answer. */
public final class Visit implements ClientApi.Reply {
    public static final long UNKNOWN_LENGTH = -1;

    private static final String TOKEN = "token=";
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final Wire wire;
    private final Wire.Request request;
    private final CompletableFuture<Boolean> left;
    private final HeaderGroup answerHeaders = new HeaderGroup();
    private @Nullable OutputStream body;
    private boolean staysOpen;
    private volatile boolean finished;

    Visit(Wire wire, Wire.Request request, CompletableFuture<Boolean> left) {
        this.wire = wire;
        this.request = request;
        this.left = left;
    }

    public ClientApi.Call call() {
        String[] target = requireNonNullElse(request.head().getPath(), "/").split("\\?", 2);
        String query = target.length > 1 ? target[1] : "";
        return new ClientApi.Call(
                request.head().getMethod(),
                target[0],
                query,
                request.body(),
                Secrets.in(this::header, () -> tokenIn(query)));
    }

    /** No secret has a character that needs an escape. */
    private static String tokenIn(String query) {
        return Stream.of(query.split("&", -1))
                .filter(pair -> pair.startsWith(TOKEN))
                .map(pair -> pair.substring(TOKEN.length()))
                .findFirst()
                .orElse("");
    }

    /** Ends the answer: in good order if its writer stops when the caller is gone, and otherwise by hanging up. */
    public void cutShort() {
        left.complete(true);
        CompletableFuture.delayedExecutor(GRACE.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> {
                    if (!finished) {
                        wire.hangUp();
                    }
                });
    }

    public List<Header> headers() {
        return List.of(request.head().getHeaders());
    }

    /** The header's value, or the empty string. */
    public String header(String name) {
        Header header = request.head().getFirstHeader(name);
        return header == null ? "" : header.getValue();
    }

    /** Completes if the caller hangs up. */
    public CompletableFuture<Boolean> left() {
        return left;
    }

    @Override
    public boolean abandoned() {
        return left.isDone();
    }

    /** Adds a header to the answer, which must not have begun. */
    public void addHeader(String name, String value) {
        answerHeaders.addHeader(new BasicHeader(name, value));
    }

    @Override
    public OutputStream begin(int status, String contentType) throws IOException {
        addHeader(HttpHeaders.CONTENT_TYPE, contentType);
        addHeader("X-Content-Type-Options", "nosniff");
        return begin(status, UNKNOWN_LENGTH);
    }

    /** Begins an answer whose headers are all added. */
    public OutputStream begin(int status, long length) throws IOException {
        ClassicHttpResponse response = response(status);
        boolean modern = !HttpVersion.HTTP_1_0.equals(request.head().getVersion());
        boolean hasBody = MessageSupport.canResponseHaveBody(request.head().getMethod(), response);
        staysOpen = modern
                && !header(HttpHeaders.CONNECTION).toLowerCase(Locale.ROOT).contains("close");
        long framing = length >= 0 ? length : modern ? ContentLengthStrategy.CHUNKED : ContentLengthStrategy.UNDEFINED;
        if (hasBody && length >= 0) {
            response.setHeader(HttpHeaders.CONTENT_LENGTH, length);
        } else if (hasBody && modern) {
            response.setHeader(HttpHeaders.TRANSFER_ENCODING, "chunked");
        }
        if (!staysOpen) {
            response.setHeader(HttpHeaders.CONNECTION, "close");
        }
        wire.writeHead(response);
        body = wire.body(hasBody ? framing : 0);
        return hasBody ? body : OutputStream.nullOutputStream();
    }

    @Override
    public WebSocketHandshake.@Nullable Objection objectionToWebSocket() {
        return WebSocketHandshake.check(this::header);
    }

    @Override
    public ClientApi.Tunnel openWebSocket() throws IOException {
        ClassicHttpResponse response = response(101);
        response.setHeader(HttpHeaders.CONNECTION, "Upgrade");
        response.setHeader(HttpHeaders.UPGRADE, WebSocketHandshake.PROTOCOL);
        response.setHeader(
                WebSocketHandshake.ACCEPT_HEADER, WebSocketHandshake.accept(header(WebSocketHandshake.KEY_HEADER)));
        wire.writeHead(response);
        return wire.tunnel();
    }

    private ClassicHttpResponse response(int status) {
        ClassicHttpResponse response = new BasicClassicHttpResponse(status);
        response.setHeaders(answerHeaders.getHeaders());
        response.setHeader(HttpHeaders.DATE, HttpDateGenerator.INSTANCE.getCurrentDate());
        return response;
    }

    /** Returns whether the connection can carry another request. */
    boolean finish() throws IOException {
        if (body != null) {
            body.close();
        }
        finished = true;
        return staysOpen;
    }
}
