package muster.client.api;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import muster.client.servers.ServerAddress;
import muster.client.servers.ServerConnection;
import muster.client.servers.ServerList;
import muster.protocol.rpc.ClientApi;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;

/** Passes a request to a server's rpc port, which serves the whole API, and streams the answer back. */
record Forwarder(ServerList servers, String pathPrefix, Map<String, String> ownHeaders) {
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

    void forward(Exchange exchange, DirectReply reply) throws IOException {
        HttpExchange http = reply.http();
        ClientApi.Call call = exchange.call();
        try (ServerConnection connection = connect()) {
            var unused = reply.left().thenRun(connection::close);
            ClassicHttpResponse response;
            try {
                connection.send(request(http, call), call.body().toArray());
                response = connection.receive(call.method(), LONGEST_SILENCE);
            } catch (IOException e) {
                // Not sent again, since a write may have taken effect.
                throw new Refusal(502, "the server did not answer: " + e.getMessage());
            }
            exchange.takeOver();
            relay(response, http);
        }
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

    private ClassicHttpRequest request(HttpExchange http, ClientApi.Call call) {
        String target = pathPrefix + call.path() + (call.query().isEmpty() ? "" : "?" + call.query());
        ClassicHttpRequest request = new BasicClassicHttpRequest(call.method(), (HttpHost) null, target);
        http.getRequestHeaders().forEach((name, values) -> {
            if (passes(name)) {
                values.forEach(value -> request.addHeader(name, value));
            }
        });
        ownHeaders.forEach(request::setHeader);
        return request;
    }

    private static void relay(ClassicHttpResponse response, HttpExchange http) throws IOException {
        for (Header header : response.getHeaders()) {
            if (passes(header.getName())) {
                http.getResponseHeaders().add(header.getName(), header.getValue());
            }
        }
        HttpEntity entity = response.getEntity();
        if (entity == null || entity.getContentLength() == 0) {
            http.sendResponseHeaders(response.getCode(), -1);
            return;
        }
        http.sendResponseHeaders(response.getCode(), Math.max(0, entity.getContentLength()));
        // Not closed, since that would read an endless stream to its end; the connection is closed instead.
        InputStream in = entity.getContent();
        OutputStream out = http.getResponseBody();
        byte[] buffer = new byte[16 * 1024];
        int count = 0;
        do {
            out.write(buffer, 0, count);
            out.flush();
        } while ((count = in.read(buffer)) >= 0);
    }

    private static boolean passes(String header) {
        return !OF_ONE_CONNECTION.contains(header.toLowerCase(Locale.ROOT));
    }
}
