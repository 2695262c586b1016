package muster.client.servers;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import javax.net.ssl.SSLSocket;
import muster.protocol.rpc.ClientApi;
import muster.protocol.tls.Handshake;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.ChunkedOutputStream;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.SessionOutputBufferImpl;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.MessageSupport;
import org.apache.hc.core5.io.Closer;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP/1.1 connection to a server, used by one thread. Any other thread may close it, which ends a wait at once.
 * There is no pool and no hidden retry, so a caller always knows which socket it is waiting on.
 */
public final class ServerConnection implements Closeable {
    private static final int CHUNK_BYTES = 16 * 1024;

    private final ServerAddress server;
    private final Socket socket = new Socket(Proxy.NO_PROXY);
    private final DefaultBHttpClientConnection http = new DefaultBHttpClientConnection(Http1Config.DEFAULT);

    private final @Nullable Handshake tls;
    private Socket wire = socket;

    ServerConnection(ServerAddress server, @Nullable Handshake tls) {
        this.tls = tls;
        this.server = server;
    }

    ServerAddress server() {
        return server;
    }

    /** Does nothing if already connected. */
    public void connect(Duration timeout) throws IOException {
        if (!socket.isConnected()) {
            socket.setTcpNoDelay(true);
            socket.setKeepAlive(true);
            socket.connect(new InetSocketAddress(server.host(), server.port()), (int) timeout.toMillis());
            wire = tls == null ? socket : secure(tls, timeout);
            http.bind(wire);
        }
    }

    private Socket secure(Handshake handshake, Duration timeout) throws IOException {
        SSLSocket secured = (SSLSocket)
                handshake.context().getSocketFactory().createSocket(socket, server.host(), server.port(), true);
        secured.setSSLParameters(handshake.parameters());
        secured.setSoTimeout((int) timeout.toMillis());
        secured.startHandshake();
        return secured;
    }

    public void send(ClassicHttpRequest request, byte[] body) throws IOException {
        request.setHeader(HttpHeaders.CONTENT_LENGTH, body.length);
        request.setEntity(new ByteArrayEntity(body, null));
        sendHead(request);
        try {
            http.sendRequestEntity(request);
        } catch (HttpException e) {
            throw new IOException(e.getMessage(), e);
        }
        http.flush();
    }

    /** Sends a request whose body the caller writes, and ends by closing the stream. */
    public OutputStream stream(ClassicHttpRequest request) throws IOException {
        request.setHeader(HttpHeaders.TRANSFER_ENCODING, "chunked");
        sendHead(request);
        http.flush();
        return new ChunkedOutputStream(new SessionOutputBufferImpl(CHUNK_BYTES), wire.getOutputStream(), CHUNK_BYTES);
    }

    private void sendHead(ClassicHttpRequest request) throws IOException {
        request.setHeader(HttpHeaders.HOST, server);
        try {
            http.sendRequestHeader(request);
        } catch (HttpException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** The timeout bounds each silence, in the head and in the body. */
    public ClassicHttpResponse receive(String method, Duration timeout) throws IOException {
        socket.setSoTimeout((int) timeout.toMillis());
        try {
            ClassicHttpResponse response = http.receiveResponseHeader();
            if (MessageSupport.canResponseHaveBody(method, response)) {
                http.receiveResponseEntity(response);
            }
            return response;
        } catch (HttpException e) {
            throw new IOException("the answer is not HTTP: " + e.getMessage(), e);
        }
    }

    /** Takes the connection over, after an answer of 101. */
    public ClientApi.Tunnel tunnel(ClassicHttpResponse switching) throws IOException {
        socket.setSoTimeout(0);
        try {
            // As a body of unknown length, which includes what was read ahead with the head.
            http.receiveResponseEntity(switching);
        } catch (HttpException e) {
            throw new IOException(e.getMessage(), e);
        }
        return new ClientApi.Tunnel(switching.getEntity().getContent(), wire.getOutputStream(), this);
    }

    /** Whether the server has answered or hung up. */
    boolean hasSpoken() {
        try {
            return http.isStale() || http.isDataAvailable(Timeout.ONE_MILLISECOND);
        } catch (IOException e) {
            return true;
        }
    }

    boolean isClosed() {
        return socket.isClosed();
    }

    @Override
    public void close() {
        Closer.closeQuietly(socket);
    }
}
