package muster.client.api;

import static muster.protocol.acl.Capability.READ;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import muster.client.access.Gate;
import muster.client.api.port.Port;
import muster.client.api.port.Visit;
import muster.client.servers.ServerList;
import muster.protocol.acl.Capability;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.agent.AgentApi;
import muster.protocol.tls.Handshake;
import org.jspecify.annotations.Nullable;

/** A client agent's http or consul port: it answers for its node and itself, and forwards all else to a server. */
public final class AgentHttp implements AutoCloseable {
    private static final int MOST_REQUESTS = 256;

    public record Routes(Gate gate, NodeApi node, AgentRoutes agent, Metrics metrics) {}

    private interface Router {
        void route(Exchange exchange, Visit visit) throws IOException;
    }

    private interface Answer {
        void give() throws IOException;
    }

    private final Port port;
    private final Semaphore room = new Semaphore(MOST_REQUESTS);

    /** Takes the port at once, so that a clash ends the agent's start before anything else has begun. */
    public AgentHttp(InetSocketAddress address, String portKey, @Nullable Handshake tls) throws IOException {
        try {
            port = new Port(address, tls);
        } catch (IOException e) {
            throw new IOException(
                    "cannot listen on %s:%d (%s): %s"
                            .formatted(address.getHostString(), address.getPort(), portKey, e.getMessage()),
                    e);
        }
    }

    public InetSocketAddress address() {
        return port.address();
    }

    public void serve(Routes routes) {
        start((exchange, visit) -> route(routes, exchange, visit, room));
    }

    /** The same routes for the sockets of tasks, where each needs a token, whether or not ACLs are on. */
    public static Port.Handler forTasks(Routes routes) {
        Semaphore room = new Semaphore(MOST_REQUESTS);
        return visit -> Exchange.serve(visit.call(), visit, exchange -> {
            new Doorman(routes.gate()).requireValid(exchange.call().token());
            route(routes, exchange, visit, room);
        });
    }

    /** Serves Consul's API instead of Nomad's. */
    public void serveConsul(ConsulAgentApi agent, ServerList servers, String agentName) {
        Forwarder forwarder = new Forwarder(
                servers,
                AgentApi.FORWARD_PREFIX,
                Map.of(AgentApi.AGENT_HEADER, URLEncoder.encode(agentName, StandardCharsets.UTF_8)));
        start((exchange, visit) -> {
            if (exchange.path().startsWith(ConsulAgentApi.PREFIX)
                    && !exchange.path().equals(AgentApi.MEMBERS_PATH)) {
                agent.route(exchange);
            } else {
                whatMayLast(room, visit, exchange, any -> forwarder.forward(exchange, visit));
            }
        });
    }

    private void start(Router router) {
        port.start(visit -> Exchange.serve(visit.call(), visit, exchange -> router.route(exchange, visit)));
    }

    private static void route(Routes routes, Exchange exchange, Visit visit, Semaphore room) throws IOException {
        switch (exchange.path()) {
            case "/v1/agent/health" -> routes.agent().health(exchange);
            case "/v1/agent/self" ->
                guarded(routes, visit, agent(READ), () -> routes.agent().self(exchange));
            case "/v1/agent/servers" ->
                guarded(
                        routes,
                        visit,
                        agent(exchange.call().method().equals("GET") ? READ : Capability.WRITE),
                        () -> routes.agent().servers(exchange));
            case "/v1/metrics" -> routes.metrics().serve(exchange);
            default ->
                whatMayLast(room, visit, exchange, any -> {
                    if (routes.node().isLocal(exchange)) {
                        guarded(
                                routes,
                                visit,
                                routes.node().rightFor(exchange),
                                () -> routes.node().route(exchange));
                    } else {
                        new Forwarder(routes.agent().servers(), "", Map.of()).forward(exchange, visit);
                    }
                });
        }
    }

    private static Predicate<Permissions> agent(Capability capability) {
        return may -> may.allows(Realm.AGENT, capability);
    }

    /** Every route that this agent answers itself goes through here, unless it needs no token. A server judges the rest. */
    private static void guarded(Routes routes, Visit visit, Predicate<Permissions> right, Answer answer)
            throws IOException {
        String secret = visit.call().token();
        new Doorman(routes.gate()).require(secret, right);
        Gate.Hold hold = routes.gate().hold(secret, right, visit::cutShort);
        try (hold) {
            answer.give();
        }
    }

    private static void whatMayLast(Semaphore room, Visit visit, Exchange exchange, Exchange.Handler handler)
            throws IOException {
        if (!room.tryAcquire()) {
            visit.addHeader("Retry-After", "1");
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
        port.close();
    }
}
