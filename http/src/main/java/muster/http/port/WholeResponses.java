package muster.http.port;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import muster.http.edge.Encore;
import muster.http.socket.Link;
import org.apache.pekko.http.javadsl.model.ContentTypes;
import org.apache.pekko.http.javadsl.model.DateTime;
import org.apache.pekko.http.javadsl.model.HttpEntity;
import org.apache.pekko.http.javadsl.model.HttpHeader;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.util.ByteString;

/** Writes a small response with a whole body as HTTP/1.1, for the two cases that do not wait for a connection's stream. */
final class WholeResponses {
    private static final Encore<HttpResponse, Optional<ByteString>> RENDERED = new Encore<>(WholeResponses::render);

    private WholeResponses() {}

    /** Returns false, having sent nothing, if the response is not a simple one or the link has no room for it. */
    static boolean offer(HttpResponse response, Link link) {
        Optional<ByteString> bytes = RENDERED.of(response);
        return bytes.isPresent() && link.offer(bytes.get());
    }

    private static Optional<ByteString> render(HttpResponse response) {
        if (!(response.entity() instanceof HttpEntity.Strict entity)
                || entity.getData().size() > Link.SLICE_BYTES
                || !response.status().allowsEntity()) {
            return Optional.empty();
        }
        StringBuilder head = new StringBuilder(256).append("HTTP/1.1 ");
        head.append(response.status().intValue())
                .append(' ')
                .append(response.status().reason());
        for (HttpHeader header : response.getHeaders()) {
            if (header.value().indexOf('\r') >= 0 || header.value().indexOf('\n') >= 0) {
                return Optional.empty();
            }
            head.append("\r\n").append(header.name()).append(": ").append(header.value());
        }
        head.append("\r\nDate: ").append(DateTime.now().toRfc1123DateTimeString());
        if (!entity.getContentType().equals(ContentTypes.NO_CONTENT_TYPE)) {
            head.append("\r\nContent-Type: ").append(entity.getContentType());
        }
        head.append("\r\nContent-Length: ").append(entity.getData().size()).append("\r\n\r\n");
        byte[] start = head.toString().getBytes(StandardCharsets.UTF_8);
        byte[] body = entity.getData().toArrayUnsafe();
        byte[] whole = Arrays.copyOf(start, start.length + body.length);
        System.arraycopy(body, 0, whole, start.length, body.length);
        return Optional.of(ByteString.fromArrayUnsafe(whole));
    }
}
