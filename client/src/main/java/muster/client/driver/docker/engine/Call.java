package muster.client.driver.docker.engine;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentLengthStrategy;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.impl.DefaultContentLengthStrategy;
import org.apache.hc.core5.http.impl.io.ChunkedInputStream;
import org.apache.hc.core5.http.impl.io.ContentLengthInputStream;
import org.apache.hc.core5.http.impl.io.DefaultHttpResponseParser;
import org.apache.hc.core5.http.impl.io.IdentityInputStream;
import org.apache.hc.core5.http.impl.io.SessionInputBufferImpl;

/** One exchange with the engine, on a connection of its own. Closing it from any thread ends whatever waits on it. */
public final class Call implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int BUFFER_BYTES = 4096;
    private static final int MOST_ERROR_BYTES = 4096;

    private final Path socket;
    private final SocketChannel channel;
    private InputStream body = InputStream.nullInputStream();

    Call(Path socket) throws IOException {
        this.socket = socket;
        channel = SocketChannel.open(StandardProtocolFamily.UNIX);
    }

    /** Returns once the answer has begun, and throws {@link EngineRefusal} if that is an error. */
    void send(String prefix, Request request) throws IOException {
        try {
            channel.connect(UnixDomainSocketAddress.of(socket));
        } catch (IOException e) {
            throw new IOException("no container engine answers at " + socket + ": " + e.getMessage(), e);
        }
        OutputStream out = output();
        out.write(request.head(prefix));
        try (InputStream content = request.body()) {
            content.transferTo(out);
        }
        int status = readHead();
        if (status >= 400) {
            throw new EngineRefusal(status, explanation());
        }
    }

    private int readHead() throws IOException {
        SessionInputBufferImpl buffer = new SessionInputBufferImpl(BUFFER_BYTES);
        InputStream wire = new Received();
        try {
            ClassicHttpResponse head = new DefaultHttpResponseParser().parse(buffer, wire);
            if (head == null) {
                throw new IOException("the container engine hung up");
            }
            boolean empty = head.getCode() == 204 || head.getCode() == 304;
            long length = empty ? 0 : DefaultContentLengthStrategy.INSTANCE.determineLength(head);
            if (length >= 0) {
                body = new ContentLengthInputStream(buffer, wire, length);
            } else if (length == ContentLengthStrategy.CHUNKED) {
                body = new ChunkedInputStream(buffer, wire);
            } else {
                body = new IdentityInputStream(buffer, wire);
            }
            return head.getCode();
        } catch (HttpException e) {
            throw new IOException(socket + " does not speak HTTP: " + e.getMessage(), e);
        }
    }

    private String explanation() throws IOException {
        String text = new String(body.readNBytes(MOST_ERROR_BYTES), StandardCharsets.UTF_8).strip();
        try {
            return JSON.readTree(text).path("message").asText(text);
        } catch (JsonProcessingException notJson) {
            return text;
        }
    }

    public InputStream body() {
        return body;
    }

    /** A missing node for an empty answer. */
    public JsonNode json() throws IOException {
        return JSON.readerFor(JsonNode.class)
                .without(JsonParser.Feature.AUTO_CLOSE_SOURCE)
                .readTree(body);
    }

    /** For an answer that is one JSON object after another. */
    public MappingIterator<JsonNode> messages() throws IOException {
        return JSON.readerFor(JsonNode.class).readValues(body);
    }

    /** Closing it tells the engine that nothing more will be sent. */
    public OutputStream output() {
        return new Sent();
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            // The descriptor is gone either way.
        }
    }

    /** The streams of {@code Channels} share a lock, so a waiting read would hold up every write. */
    private final class Received extends InputStream {
        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return channel.read(ByteBuffer.wrap(into, offset, length));
        }
    }

    private final class Sent extends OutputStream {
        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length);
            while (rest.hasRemaining()) {
                channel.write(rest);
            }
        }

        @Override
        public void close() throws IOException {
            channel.shutdownOutput();
        }
    }
}
