package muster.client.discovery;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import muster.client.access.Gate;
import muster.client.api.AgentHttp;
import muster.client.api.ConsulAgentApi;
import muster.client.discovery.dns.DnsServer;
import muster.client.discovery.dns.Zone;
import muster.client.discovery.registry.Registry;
import muster.client.discovery.run.ThreadedAgenda;
import muster.client.discovery.watch.RealHandlers;
import muster.client.discovery.watch.Watches;
import muster.client.os.Folders;
import muster.client.os.Parts;
import muster.client.servers.Errand;
import muster.client.servers.Line;
import muster.client.servers.ServerList;
import muster.client.servers.SharedLine;
import muster.client.state.StateFolder;
import muster.protocol.agent.AgentApi;
import muster.protocol.agent.AgentNode;
import muster.protocol.agent.AgentRpc;
import muster.protocol.agent.DeclareWatches;
import muster.protocol.agent.Inventory;
import muster.protocol.rpc.NodeCredentials;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The part of every agent, server or client, that stands in for a Consul agent: its services, checks and watches, the
 * routes under {@code /v1/agent/}, and DNS. It reaches the servers only through their rpc ports.
 */
public final class DiscoveryAgent implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DiscoveryAgent.class);
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(15);

    /** How long a caller waits for the catalog to have its change, and a stop for handlers and cursors. */
    private static final Duration BRIEFLY = Duration.ofSeconds(2);

    private final Parts parts;
    private final NodeCredentials credentials;
    private final boolean hasClient;
    private final Syncing inventorySync = new Syncing(this::sendInventory);
    private final Syncing watchSync = new Syncing(this::declareWatches);
    private final Registry registry;
    private final Watches watches;
    private final ResultPoll poll;
    private final Errand polling;
    private final List<Errand> errands;
    private final AgentApi api;
    private volatile DiscoverySettings settings;
    private volatile String refusal = "";
    private volatile boolean connected;

    /** Opens its ports and starts its checks. It calls no server before {@link #connect}. */
    public static DiscoveryAgent start(DiscoverySettings settings, @Nullable LocalClient client, Reloader reloader)
            throws IOException {
        Parts parts = new Parts();
        try {
            return new DiscoveryAgent(settings, client, reloader, parts);
        } catch (IOException | RuntimeException e) {
            parts.close();
            throw e;
        }
    }

    private DiscoveryAgent(DiscoverySettings settings, @Nullable LocalClient client, Reloader reloader, Parts parts)
            throws IOException {
        this.parts = parts;
        this.settings = settings;
        hasClient = client != null;
        StateFolder state = parts.own(new StateFolder(settings.stateDir()));
        credentials = client == null ? state.credentials() : client.credentials();
        // A list of its own, so that trouble here never moves the client's heartbeats.
        ServerList servers = client == null
                ? new ServerList(settings.tls().toOwnServers())
                : client.servers().mirror();
        if (client == null) {
            servers.configure(settings.servers());
        }
        ThreadedAgenda agenda = parts.own(new ThreadedAgenda());
        registry = parts.own(new Registry(agenda, settings.stateDir().resolve("registry"), inventorySync::changed));
        registry.start(settings.definitions());
        Path runs = Folders.create(settings.stateDir().resolve("handlers"), Folders.PRIVATE);
        watches = new Watches(agenda, new RealHandlers(agenda, runs), watchSync::changed);
        watches.configure(settings.definitions().watches());
        poll = new ResultPoll(settings.name(), watches, agenda);
        polling = parts.own(new Errand("watch-results", servers, credentials, poll));
        errands = List.of(
                polling,
                parts.own(new Errand("catalog", servers, credentials, inventorySync)),
                parts.own(new Errand("watch-cursors", servers, credentials, watchSync)));
        Line line = parts.own(new SharedLine(servers, credentials));
        ConsulAgentApi routes = parts.own(new ConsulAgentApi(new ConsulAgentApi.Agent(
                this::node,
                settings.version(),
                registry,
                client == null ? List::of : client.services(),
                () -> inventorySync.awaitCaughtUp(BRIEFLY),
                reloader,
                line,
                new Gate(line, agenda, client == null ? settings::aclEnabled : client.aclEnabled()))));
        api = routes;
        InetSocketAddress http = settings.httpBind();
        if (http != null) {
            parts.own(new AgentHttp(http, "ports.consul", settings.tls().consul()))
                    .serveConsul(routes, servers, settings.name());
        }
        InetSocketAddress dns = settings.dnsBind();
        if (dns != null) {
            parts.own(new DnsServer(dns, new Zone(settings.datacenter(), line, settings.dnsToken())))
                    .start();
        }
    }

    /** Begins to call the servers, whether or not they are up. */
    public synchronized void connect() {
        if (!connected) {
            connected = true;
            errands.forEach(Errand::begin);
        }
    }

    public AgentApi api() {
        return api;
    }

    /** Applies the definitions and {@code meta}, touching only what differs. */
    public synchronized void reload(DiscoverySettings changed) {
        AgentNode before = node();
        settings = changed;
        if (!node().equals(before)) {
            inventorySync.changed();
        }
        registry.configure(changed.definitions());
        if (watches.configure(changed.definitions().watches())) {
            poll.restart(polling::hangUp);
        }
    }

    private AgentNode node() {
        DiscoverySettings now = settings;
        String id = credentials.nodeId();
        return new AgentNode(
                id, now.name(), now.address(), now.datacenter(), now.meta(), now.server(), hasClient ? id : "");
    }

    private void sendInventory(Line line) throws IOException {
        Registry.Contents contents = registry.contents();
        String answer = line.call(
                        AgentRpc.SYNC, new Inventory(node(), contents.services(), contents.checks()), CALL_TIMEOUT)
                .refusal();
        if (!answer.isEmpty() && !answer.equals(refusal)) {
            LOG.error("The catalog refuses this agent's services and checks: {}", answer);
        }
        refusal = answer;
    }

    private void declareWatches(Line line) throws IOException {
        if (watches.resume(line.call(
                AgentRpc.DECLARE, new DeclareWatches(settings.name(), watches.declaration()), CALL_TIMEOUT))) {
            poll.restart(polling::hangUp);
        }
    }

    /** A handler that is cut short, or whose cursor the servers do not get, runs again after the next start. */
    @Override
    public synchronized void close() {
        watches.stop(BRIEFLY)
                .completeOnTimeout(null, BRIEFLY.multipliedBy(2).toMillis(), TimeUnit.MILLISECONDS)
                .join();
        if (connected && !watches.interests().isEmpty()) {
            watchSync.awaitCaughtUp(BRIEFLY);
        }
        connected = true;
        parts.close();
    }
}
