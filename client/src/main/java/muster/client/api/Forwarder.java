package muster.client.api;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import muster.client.api.port.Visit;
import muster.client.os.Threads;
import muster.client.servers.ServerAddress;
import muster.client.servers.ServerConnection;
import muster.client.servers.ServerList;
import muster.protocol.rpc.ClientApi;
import muster.protocol.rpc.Rpc;
import muster.protocol.rpc.WebSocketHandshake;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.io.Closer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes a request to a server's rpc port, which serves the whole API, and streams the answer back. */
record Forwarder(ServerList servers, String pathPrefix, Map<String, String> ownHeaders) {
    private static final Logger LOG = LoggerFactory.getLogger(Forwarder.class);
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);
    /** Longer than the longest blocking query. */
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(11);

    private static final Set<String> OF_ONE_CONNECTION = Set.of(
            "connection",
            "content-length",
            "date",
            "expect",
            "host",
            "keep-alive",
            "te",
            "transfer-encoding",
            "upgrade");

    void forward(Exchange exchange, Visit visit) throws IOException {
        ClientApi.Call call = exchange.call();
        ClassicHttpRequest request = request(visit, call);
        boolean webSocket = visit.header(HttpHeaders.UPGRADE).equalsIgnoreCase(WebSocketHandshake.PROTOCOL);
        if (webSocket) {
            // The origin is judged here, since the server is not the host that the caller dialled.
            exchange.requireWebSocket();
            request.removeHeaders("Origin");
            request.setHeader(HttpHeaders.CONNECTION, "Upgrade");
            request.setHeader(HttpHeaders.UPGRADE, WebSocketHandshake.PROTOCOL);
        }
        try (ServerConnection connection = connect()) {
            var unused = visit.left().thenRun(connection::close);
            ClassicHttpResponse response;
            try {
                connection.send(request, call.body().toArray());
                response = connection.receive(call.method(), LONGEST_SILENCE);
            } catch (IOException e) {
                // Not sent again, since a write may have taken effect.
                throw new Refusal(502, "the server did not answer: " + e.getMessage());
            }
            exchange.takeOver();
            if (webSocket && response.getCode() == 101) {
                splice(visit.openWebSocket(), connection.tunnel(response));
            } else {
                relay(response, visit);
            }
        }
    }

    /** Returns when the server has ended its side. */
    private static void splice(ClientApi.Tunnel caller, ClientApi.Tunnel server) throws IOException {
        Threads.start("tunnel", () -> {
            try {
                copy(caller.in(), server.out());
            } catch (IOException e) {
                LOG.trace("A forwarded websocket broke: {}", e.toString());
            } finally {
                Closer.closeQuietly(server.connection());
            }
        });
        copy(server.in(), caller.out());
        caller.connection().close();
    }

    private ServerConnection connect() {
        String problem = "no server is configured";
        for (int tries = servers.all().size(); tries > 0; tries--) {
            try {
                return connectOrMoveOn(servers.current());
            } catch (IOException e) {
                problem = String.valueOf(e.getMessage());
            }
        }
        throw new Refusal(503, "this client can reach no server: " + problem);
    }

    private ServerConnection connectOrMoveOn(ServerAddress server) throws IOException {
        ServerConnection connection = servers.connectionTo(server);
        try {
            connection.connect(CONNECT_TIMEOUT);
            return connection;
        } catch (IOException e) {
            connection.close();
            servers.failed(server);
            throw e;
        }
    }

    private ClassicHttpRequest request(Visit visit, ClientApi.Call call) {
        String target = pathPrefix + call.path() + (call.query().isEmpty() ? "" : "?" + call.query());
        ClassicHttpRequest request = new BasicClassicHttpRequest(call.method(), (HttpHost) null, target);
        visit.headers().stream().filter(header -> passes(header.getName())).forEach(request::addHeader);
        ownHeaders.forEach(request::setHeader);
        request.setHeader(Rpc.RELAYED_HEADER, "true");
        return request;
    }

    private static void relay(ClassicHttpResponse response, Visit visit) throws IOException {
        for (Header header : response.getHeaders()) {
            if (passes(header.getName())) {
                visit.addHeader(header.getName(), header.getValue());
            }
        }
        HttpEntity entity = response.getEntity();
        OutputStream out = visit.begin(response.getCode(), entity == null ? 0 : entity.getContentLength());
        if (entity != null) {
            // Not closed, since that would read an endless stream to its end; the connection is closed instead.
            copy(entity.getContent(), out);
        }
    }

    private static void copy(InputStream in, OutputStream out) throws IOException {
        byte[] buffer = new byte[16 * 1024];
        out.flush();
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
            out.write(buffer, 0, count);
            out.flush();
        }
    }

    private static boolean passes(String header) {
        return !OF_ONE_CONNECTION.contains(header.toLowerCase(Locale.ROOT));
    }
}
