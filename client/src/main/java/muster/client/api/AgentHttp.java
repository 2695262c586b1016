package muster.client.api;

import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import muster.client.os.Threads;
import muster.client.servers.ServerList;
import muster.protocol.agent.AgentApi;
import muster.protocol.rpc.ClientApi;
import muster.protocol.schema.Bytes;
import muster.protocol.tls.Handshake;
import org.jspecify.annotations.Nullable;

/** A client agent's http or consul port: it answers for its node and itself, and forwards all else to a server. */
public final class AgentHttp implements AutoCloseable {
    private static final int MOST_REQUESTS = 256;
    /** Left over when long requests have taken all they may, for refusals, health and metrics. */
    private static final int SPARE_THREADS = 16;

    private static final int MOST_BODY_BYTES = 8 * 1024 * 1024;

    public record Routes(NodeApi node, AgentRoutes agent, Metrics metrics) {}

    private interface Router {
        void route(Exchange exchange, DirectReply reply) throws IOException;
    }

    private final HttpServer server;
    private final Readers readers;
    private final ExecutorService threads = Threads.rejecting("http", MOST_REQUESTS + SPARE_THREADS);
    private final Semaphore room = new Semaphore(MOST_REQUESTS);

    /** Takes the port at once, so that a clash ends the agent's start before anything else has begun. */
    public AgentHttp(InetSocketAddress address, String portKey, @Nullable Handshake tls) throws IOException {
        // Without it, an answer written in two parts waits 40 ms for an acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        try {
            server = tls == null ? HttpServer.create(address, MOST_REQUESTS) : secured(address, tls);
        } catch (IOException e) {
            throw new IOException(
                    "cannot listen on %s:%d (%s): %s"
                            .formatted(address.getHostString(), address.getPort(), portKey, e.getMessage()),
                    e);
        }
        server.setExecutor(threads);
        readers = new Readers(address().getPort());
    }

    private static HttpServer secured(InetSocketAddress address, Handshake tls) throws IOException {
        HttpsServer server = HttpsServer.create(address, MOST_REQUESTS);
        server.setHttpsConfigurator(new HttpsConfigurator(tls.followingContext()) {
            @Override
            public void configure(HttpsParameters connection) {
                connection.setSSLParameters(tls.parameters());
            }
        });
        return server;
    }

    public InetSocketAddress address() {
        return server.getAddress();
    }

    public void serve(Routes routes) {
        start((exchange, reply) -> route(routes, exchange, reply));
    }

    /** Serves Consul's API instead of Nomad's. */
    public void serveConsul(ConsulAgentApi agent, ServerList servers, String agentName) {
        Forwarder forwarder = new Forwarder(
                servers,
                AgentApi.FORWARD_PREFIX,
                Map.of(AgentApi.AGENT_HEADER, URLEncoder.encode(agentName, StandardCharsets.UTF_8)));
        start((exchange, reply) -> {
            if (exchange.path().startsWith(ConsulAgentApi.PREFIX)
                    && !exchange.path().equals(AgentApi.MEMBERS_PATH)) {
                agent.route(exchange);
            } else {

                whatMayLast(reply, exchange, any -> forwarder.forward(exchange, reply));
            }
        });
    }

    private void start(Router router) {
        server.createContext("/", http -> {
            try (Readers.Reader reader = readers.watch(http.getRemoteAddress())) {
                DirectReply reply = new DirectReply(http, reader.left());
                Exchange.serve(callOf(http), reply, exchange -> router.route(limited(exchange), reply));
            }
            // Only on success: a failure drops the connection, so that half an answer cannot pass for a whole one.
            http.close();
        });
        server.start();
    }

    private static ClientApi.Call callOf(HttpExchange http) throws IOException {
        URI uri = http.getRequestURI();
        Bytes body = Bytes.copyOf(http.getRequestBody().readNBytes(MOST_BODY_BYTES + 1));
        return new ClientApi.Call(
                http.getRequestMethod(), uri.getRawPath(), requireNonNullElse(uri.getRawQuery(), ""), body);
    }

    private static Exchange limited(Exchange exchange) {
        if (exchange.call().body().size() > MOST_BODY_BYTES) {
            throw new Refusal(413, "the request's body is larger than " + (MOST_BODY_BYTES >> 20) + " MiB");
        }
        return exchange;
    }

    private void route(Routes routes, Exchange exchange, DirectReply reply) throws IOException {
        switch (exchange.path()) {
            case "/v1/agent/health" -> routes.agent().health(exchange);
            case "/v1/agent/self" -> routes.agent().self(exchange);
            case "/v1/agent/servers" -> routes.agent().servers(exchange);
            case "/v1/metrics" -> routes.metrics().serve(exchange);
            default ->
                whatMayLast(reply, exchange, any -> {
                    if (routes.node().isLocal(exchange)) {
                        routes.node().route(exchange);
                    } else {
                        new Forwarder(routes.agent().servers(), "", Map.of()).forward(exchange, reply);
                    }
                });
        }
    }

    private void whatMayLast(DirectReply reply, Exchange exchange, Exchange.Handler handler) throws IOException {
        if (!room.tryAcquire()) {
            reply.http().getResponseHeaders().set("Retry-After", "1");
            throw new Refusal(429, "this client is already serving " + MOST_REQUESTS + " requests; ask a server");
        }
        try {
            handler.handle(exchange);
        } finally {
            room.release();
        }
    }

    @Override
    public void close() {
        server.stop(0);
        readers.close();
        threads.shutdownNow();
    }
}
