package muster.client.servers;

import java.io.IOException;
import java.net.SocketException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.function.Predicate;
import javax.net.ssl.SSLException;
import muster.protocol.rpc.NodeCredentials;
import muster.protocol.rpc.Rpc;
import muster.protocol.rpc.WireJson;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.jspecify.annotations.Nullable;

/** Typed calls, one at a time, over a connection that is kept between them. */
final class RpcChannel implements AutoCloseable {
    static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);
    private static final int MOST_ANSWER_BYTES = 256 * 1024 * 1024;

    private final ServerList servers;
    private final NodeCredentials credentials;
    private @Nullable ServerConnection connection;
    private boolean closed;

    RpcChannel(ServerList servers, NodeCredentials credentials) {
        this.servers = servers;
        this.credentials = credentials;
    }

    static ClassicHttpRequest post(String target, NodeCredentials credentials, String contentType) {
        ClassicHttpRequest request = request("POST", target, credentials);
        request.setHeader(HttpHeaders.CONTENT_TYPE, contentType);
        return request;
    }

    static ClassicHttpRequest request(String method, String target, NodeCredentials credentials) {
        ClassicHttpRequest request = new BasicClassicHttpRequest(method, (HttpHost) null, target);
        request.setHeader(Rpc.NODE_HEADER, credentials.nodeId());
        request.setHeader(Rpc.SECRET_HEADER, credentials.secret());
        return request;
    }

    <Q extends Record, A extends Record> A call(ServerAddress server, Rpc<Q, A> rpc, Q request, Duration timeout)
            throws IOException {
        byte[] body = WireJson.PLAIN.write(request);
        ServerConnection kept = kept(server);
        if (kept != null) {
            try {
                return exchange(kept, rpc, body, timeout);
            } catch (SocketException | SSLException | NoHttpResponseException e) {
                // The server may merely have closed an idle connection. If we closed it, the call is to be given up.
                if (!isHeld(kept)) {
                    throw e;
                }
            }
        }
        return exchange(open(server), rpc, body, timeout);
    }

    private <A extends Record> A exchange(ServerConnection used, Rpc<?, A> rpc, byte[] body, Duration timeout)
            throws IOException {
        try {
            used.connect(timeout.compareTo(CONNECT_TIMEOUT) < 0 ? timeout : CONNECT_TIMEOUT);
            used.send(post(rpc.path(), credentials, "application/json"), body);
            ClassicHttpResponse response = used.receive("POST", timeout);
            byte[] answer = response.getEntity() == null
                    ? new byte[0]
                    : EntityUtils.toByteArray(response.getEntity(), MOST_ANSWER_BYTES);
            if (response.getCode() != 200) {
                throw new IOException(response.getCode() + " " + new String(answer, StandardCharsets.UTF_8).strip());
            }
            return WireJson.PLAIN.read(answer, rpc.answer());
        } catch (IllegalArgumentException e) {
            used.close();
            throw new IOException(e.getMessage(), e);
        } catch (IOException e) {
            used.close();
            throw e;
        }
    }

    private synchronized @Nullable ServerConnection kept(ServerAddress server) {
        return connection != null && connection.server().equals(server) && !connection.isClosed() ? connection : null;
    }

    private synchronized boolean isHeld(ServerConnection candidate) {
        return candidate.equals(connection);
    }

    private synchronized ServerConnection open(ServerAddress server) throws IOException {
        if (closed) {
            throw new IOException("the agent is stopping");
        }
        abortUnless(any -> false);
        connection = servers.connectionTo(server);
        return connection;
    }

    /** Ends the call in flight, if its server is no longer wanted. */
    synchronized void abortUnless(Predicate<ServerAddress> wanted) {
        if (connection != null && !wanted.test(connection.server())) {
            connection.close();
            connection = null;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        abortUnless(any -> false);
    }
}
