package muster.client.discovery;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A web server on loopback that keeps what it is sent. It redirects {@code /moved}, and never answers {@code /stuck}. */
public final class Site implements AutoCloseable {
    public record Seen(String method, String target, Headers headers, String body) {}

    public final List<Seen> requests = new CopyOnWriteArrayList<>();
    public volatile int status = 200;
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    public Site() throws IOException {
        server.createContext("/", http -> {
            String body = new String(http.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
            String target = http.getRequestURI().toString();
            requests.add(new Seen(http.getRequestMethod(), target, http.getRequestHeaders(), body));
            if (!target.equals("/stuck")) {
                http.getResponseHeaders().set("Location", "/here");
                http.sendResponseHeaders(target.equals("/moved") ? 302 : status, 0);
                http.getResponseBody().write("hello".getBytes(StandardCharsets.UTF_8));
                http.close();
            }
        });
        server.start();
    }

    public int port() {
        return server.getAddress().getPort();
    }

    public String url(String target) {
        return "http://127.0.0.1:" + port() + target;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
