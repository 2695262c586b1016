package muster.client.api;

import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import muster.client.os.Threads;
import muster.protocol.rpc.ClientApi;
import muster.protocol.schema.Bytes;

/** A client agent's own HTTP port: it answers for its node and itself, and forwards all else to a server. */
public final class AgentHttp implements AutoCloseable {
    private static final int MOST_REQUESTS = 256;
    /** Left over when long requests have taken all they may, for refusals, health and metrics. */
    private static final int SPARE_THREADS = 16;

    private static final int MOST_BODY_BYTES = 8 * 1024 * 1024;

    private final HttpServer server;
    private final ExecutorService threads = Threads.rejecting("http", MOST_REQUESTS + SPARE_THREADS);
    private final Semaphore room = new Semaphore(MOST_REQUESTS);

    /** Takes the port at once, so that a clash ends the agent's start before anything else has begun. */
    public AgentHttp(InetSocketAddress address) throws IOException {
        // Without it, an answer written in two parts waits 40 ms for an acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        try {
            server = HttpServer.create(address, MOST_REQUESTS);
        } catch (IOException e) {
            throw new IOException(
                    "cannot listen on %s:%d (ports.http): %s"
                            .formatted(address.getHostString(), address.getPort(), e.getMessage()),
                    e);
        }
        server.setExecutor(threads);
    }

    public InetSocketAddress address() {
        return server.getAddress();
    }

    public void serve(NodeApi api, AgentRoutes agent, Metrics metrics) {
        Forwarder forwarder = new Forwarder(agent.servers());
        server.createContext("/", http -> {
            byte[] body = http.getRequestBody().readNBytes(MOST_BODY_BYTES + 1);
            URI uri = http.getRequestURI();
            ClientApi.Call call = new ClientApi.Call(
                    http.getRequestMethod(),
                    uri.getRawPath(),
                    requireNonNullElse(uri.getRawQuery(), ""),
                    Bytes.copyOf(body));
            Exchange.serve(call, new DirectReply(http), exchange -> {
                if (body.length > MOST_BODY_BYTES) {
                    throw new Refusal(413, "the request's body is larger than " + (MOST_BODY_BYTES >> 20) + " MiB");
                }
                switch (call.path()) {
                    case "/v1/agent/health" -> agent.health(exchange);
                    case "/v1/agent/self" -> agent.self(exchange);
                    case "/v1/agent/servers" -> agent.servers(exchange);
                    case "/v1/metrics" -> metrics.serve(exchange);
                    default ->
                        withRoom(
                                http,
                                exchange,
                                api.isLocal(exchange, agent.nodeId())
                                        ? api::route
                                        : passed -> forwarder.forward(http, call, passed));
                }
            });
            // Only on success: a failure drops the connection, so that half an answer cannot pass for a whole one.
            http.close();
        });
        server.start();
    }

    private void withRoom(HttpExchange http, Exchange exchange, Exchange.Handler handler) throws IOException {
        if (!room.tryAcquire()) {
            http.getResponseHeaders().set("Retry-After", "1");
            throw new Refusal(429, "this client is already serving " + MOST_REQUESTS + " requests; ask a server");
        }
        try {
            handler.handle(exchange);
        } finally {
            room.release();
        }
    }

    private record DirectReply(HttpExchange http) implements ClientApi.Reply {
        @Override
        public OutputStream begin(int status, String contentType) throws IOException {
            http.getResponseHeaders().set("Content-Type", contentType);
            http.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
            http.sendResponseHeaders(status, 0);
            return http.getResponseBody();
        }

        /** This server learns that a reader has left only when a write fails. */
        @Override
        public boolean abandoned() {
            return false;
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
