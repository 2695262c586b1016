package muster.client.api.port;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import muster.protocol.rpc.ClientApi;
import muster.protocol.schema.Bytes;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentLengthStrategy;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.MalformedChunkCodingException;
import org.apache.hc.core5.http.MessageConstraintException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.DefaultContentLengthStrategy;
import org.apache.hc.core5.http.impl.io.ChunkedInputStream;
import org.apache.hc.core5.http.impl.io.ChunkedOutputStream;
import org.apache.hc.core5.http.impl.io.ContentLengthInputStream;
import org.apache.hc.core5.http.impl.io.ContentLengthOutputStream;
import org.apache.hc.core5.http.impl.io.DefaultHttpRequestParser;
import org.apache.hc.core5.http.impl.io.DefaultHttpResponseWriter;
import org.apache.hc.core5.http.impl.io.IdentityInputStream;
import org.apache.hc.core5.http.impl.io.IdentityOutputStream;
import org.apache.hc.core5.http.impl.io.SessionInputBufferImpl;
import org.apache.hc.core5.http.impl.io.SessionOutputBufferImpl;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.io.Closer;
import org.jspecify.annotations.Nullable;

/** The bytes of one connection to a {@link Port}, as HTTP messages. */
final class Wire {
    private static final int MOST_BODY_BYTES = 8 * 1024 * 1024;
    private static final int MOST_LINE_BYTES = 16 * 1024;
    private static final int BUFFER_BYTES = 8 * 1024;
    private static final Duration LINGER = Duration.ofSeconds(2);
    private static final Http1Config LIMITS = Http1Config.custom()
            .setMaxLineLength(MOST_LINE_BYTES)
            .setMaxHeaderCount(64)
            .build();

    record Request(ClassicHttpRequest head, Bytes body) {}

    private final Link link;
    private final InputStream in;
    private final OutputStream out;
    private final SessionInputBufferImpl received = new SessionInputBufferImpl(BUFFER_BYTES, MOST_LINE_BYTES);
    private final SessionOutputBufferImpl unsent = new SessionOutputBufferImpl(BUFFER_BYTES);

    Wire(Link link) throws IOException {
        this.link = link;
        in = link.in();
        out = link.out();
    }

    /** Null if the caller has no more, or sent one that was refused. */
    @Nullable
    Request read() throws IOException {
        try {
            ClassicHttpRequest head = new DefaultHttpRequestParser(LIMITS).parse(received, in);
            return head == null ? null : withBody(head);
        } catch (HttpException | MessageConstraintException | MalformedChunkCodingException e) {
            refuse(400, "this is no well-formed HTTP request: " + e.getMessage());
            return null;
        }
    }

    private @Nullable Request withBody(ClassicHttpRequest head) throws IOException, HttpException {
        long length = DefaultContentLengthStrategy.INSTANCE.determineLength(head);
        if (length <= MOST_BODY_BYTES) {
            if (head.containsHeader(HttpHeaders.EXPECT)) {
                writeHead(new BasicClassicHttpResponse(100));
                unsent.flush(out);
            }
            // Not closed, since that would read to its end, however far that is.
            InputStream body = length == ContentLengthStrategy.CHUNKED
                    ? new ChunkedInputStream(received, in, LIMITS)
                    : new ContentLengthInputStream(received, in, Math.max(0, length));
            byte[] bytes = body.readNBytes(MOST_BODY_BYTES + 1);
            if (bytes.length <= MOST_BODY_BYTES) {
                return new Request(head, Bytes.copyOf(bytes));
            }
        }
        refuse(413, "the request's body is larger than " + (MOST_BODY_BYTES >> 20) + " MiB");
        return null;
    }

    private void refuse(int status, String why) throws IOException {
        byte[] text = why.getBytes(StandardCharsets.UTF_8);
        ClassicHttpResponse response = new BasicClassicHttpResponse(status);
        response.setHeader(HttpHeaders.CONTENT_TYPE, "text/plain; charset=utf-8");
        response.setHeader(HttpHeaders.CONTENT_LENGTH, text.length);
        response.setHeader(HttpHeaders.CONNECTION, "close");
        writeHead(response);
        try (OutputStream body = body(text.length)) {
            body.write(text);
        }
    }

    void writeHead(ClassicHttpResponse response) throws IOException {
        try {
            new DefaultHttpResponseWriter().write(response, unsent, out);
        } catch (HttpException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Closing the body sends what is left of it, and leaves the connection open. */
    OutputStream body(long length) {
        if (length == ContentLengthStrategy.CHUNKED) {
            return new ChunkedOutputStream(unsent, out, BUFFER_BYTES);
        }
        return length < 0 ? new IdentityOutputStream(unsent, out) : new ContentLengthOutputStream(unsent, out, length);
    }

    ClientApi.Tunnel tunnel() throws IOException {
        unsent.flush(out);
        link.patience(Duration.ZERO);
        return new ClientApi.Tunnel(new IdentityInputStream(received, in), out, link);
    }

    void hangUp() {
        Closer.closeQuietly(link);
    }

    /** Closing with input unread would reset the connection, and the caller might lose the answer. */
    void end() throws IOException {
        link.endOutput();
        link.patience(LINGER);
        long deadline = System.nanoTime() + LINGER.toNanos();
        byte[] dropped = new byte[BUFFER_BYTES];
        int count = 0;
        while (count >= 0 && System.nanoTime() < deadline) {
            count = in.read(dropped);
        }
    }
}
