package muster.client;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import muster.client.access.Gate;
import muster.client.access.TaskIdentities;
import muster.client.access.TaskSocket;
import muster.client.allocation.Allocations;
import muster.client.api.AgentHttp;
import muster.client.api.AgentRoutes;
import muster.client.api.AllocationStats;
import muster.client.api.Metrics;
import muster.client.api.NodeApi;
import muster.client.api.port.UnixPorts;
import muster.client.artifact.TaskArtifacts;
import muster.client.discovery.LocalClient;
import muster.client.discovery.LocalJobService;
import muster.client.discovery.run.ThreadedAgenda;
import muster.client.driver.Drivers;
import muster.client.logs.LogCollector;
import muster.client.node.Fingerprint;
import muster.client.node.HostStats;
import muster.client.node.NodeDescription;
import muster.client.os.ExitWatcher;
import muster.client.os.Folders;
import muster.client.os.Parts;
import muster.client.servers.Contact;
import muster.client.servers.Line;
import muster.client.servers.ServerList;
import muster.client.servers.ServerMemory;
import muster.client.servers.SharedLine;
import muster.client.servers.Uplink;
import muster.client.state.StateFolder;
import muster.client.task.Host;
import muster.client.task.Loop;
import muster.client.task.hook.TaskHook;
import muster.client.template.Templates;
import muster.protocol.agent.Diagnostics;
import muster.protocol.node.NodeInfo;
import muster.protocol.rpc.NodeCredentials;
import org.jspecify.annotations.Nullable;

/** The node agent: it describes this machine to the servers, and runs the tasks that they place on it. */
public final class ClientAgent implements AutoCloseable {
    private static final Duration SILENCE_CHECK = Duration.ofSeconds(1);
    private static final List<String> WITHHELD_VARIABLES = List.of(
            "NOMAD_TOKEN",
            "MUSTER_TOKEN",
            "CONSUL_TOKEN",
            "CONSUL_HTTP_TOKEN",
            "CONSUL_HTTP_TOKEN_FILE",
            "VAULT_TOKEN",
            "AWS_ACCESS_KEY_ID",
            "AWS_SECRET_ACCESS_KEY",
            "AWS_SESSION_TOKEN",
            "GOOGLE_APPLICATION_CREDENTIALS");

    private final Parts parts;
    private final ServerList servers;
    private final Instant started = Instant.now();
    private final NodeCredentials credentials;
    private final Uplink uplink;
    private final Gate gate;
    private final Loop loop;
    private final Allocations allocations;
    private final CompletableFuture<String> registered;
    private final @Nullable AgentHttp http;
    private final NodeDescription node;

    public static ClientAgent start(ClientSettings settings) throws IOException {
        return start(settings, Diagnostics.NONE);
    }

    /**
     * Returns at once, whether or not a server can be reached. A setting that cannot work is an {@link
     * IllegalArgumentException}; either kind of failure has a message of one line.
     */
    public static ClientAgent start(ClientSettings settings, Diagnostics diagnostics) throws IOException {
        if (!System.getProperty("os.name").equals("Linux")) {
            throw new IOException("a client runs only on Linux, and this is " + System.getProperty("os.name"));
        }
        Parts parts = new Parts();
        try {
            return new ClientAgent(settings, diagnostics, parts);
        } catch (FileSystemException e) {
            parts.close();
            throw new IOException(
                    "cannot use %s: %s"
                            .formatted(
                                    e.getFile(),
                                    requireNonNullElse(
                                            e.getReason(), e.getClass().getSimpleName())),
                    e);
        } catch (IOException | RuntimeException e) {
            parts.close();
            throw e;
        }
    }

    private ClientAgent(ClientSettings settings, Diagnostics diagnostics, Parts parts) throws IOException {
        this.parts = parts;
        servers = new ServerList(settings.tls().toOwnServers());
        servers.configure(settings.servers());
        StateFolder state = parts.own(new StateFolder(settings.stateDir()));
        Path allocRoot = Folders.create(settings.allocDir(), Folders.CROSSABLE).toRealPath();
        credentials = state.credentials();
        new ServerMemory(servers, state).start();
        InetSocketAddress bind = settings.httpBind();
        http = bind == null
                ? null
                : parts.own(new AgentHttp(bind, "ports.http", settings.tls().http()));

        ExitWatcher exits = parts.own(new ExitWatcher());
        Runtimes runtimes = new Runtimes(settings, exits, parts);
        Drivers drivers = runtimes.drivers();
        uplink = new Uplink(servers, credentials);
        ThreadedAgenda agenda = parts.own(new ThreadedAgenda());
        // A list of its own, so that trouble here never moves the heartbeats.
        Line line = parts.own(new SharedLine(servers.mirror(), credentials));
        gate = new Gate(line, agenda, () -> settings.aclEnabled() || uplink.aclEnabled());
        NodeInfo fingerprint = Fingerprint.take(credentials.nodeId(), settings);
        node = new NodeDescription(
                fingerprint, state.file("meta", NodeDescription.Applied.class), uplink::registerAgain);
        runtimes.describeTo(node);
        LogCollector logs = parts.own(new LogCollector(exits));
        loop = parts.own(new Loop());
        UnixPorts taskSockets = parts.own(new UnixPorts());
        List<TaskHook.Factory> taskHooks = List.of(
                TaskSocket.factory(taskSockets),
                TaskIdentities.factory(line, agenda),
                TaskArtifacts.factory(settings.artifacts(), agenda),
                parts.own(new Templates(settings.templates(), agenda, servers, credentials)));
        Host host = new Host(
                loop,
                agenda,
                drivers,
                runtimes.around(node, taskHooks),
                logs,
                node,
                settings.region(),
                inherited(settings),
                settings.maxKillTimeout(),
                new CompletableFuture<>());
        allocations = parts.own(new Allocations(host, state.allocations(), allocRoot, settings.gc(), uplink::report));
        allocations.restore();

        HostStats load = new HostStats(allocRoot, fingerprint.total().cpuMhz());
        AllocationStats usage = new AllocationStats(fingerprint);
        NodeApi api = new NodeApi(node, allocations, load, usage, !settings.disableRemoteExec(), gate, diagnostics);
        registered = parts.own(uplink).start(node, allocations, api);
        AgentHttp.Routes routes = new AgentHttp.Routes(
                gate,
                api,
                new AgentRoutes(node, settings, servers, uplink::contact, diagnostics),
                new Metrics(node, allocations, load, usage, settings.publishAllocationMetrics()));
        taskSockets.start(AgentHttp.forTasks(routes));
        if (http != null) {
            http.serve(routes);
        }
        loop.after(SILENCE_CHECK, this::checkSilence);
    }

    private static Map<String, String> inherited(ClientSettings settings) {
        Map<String, String> variables = new HashMap<>(System.getenv());
        settings.listOption("env.denylist").orElse(WITHHELD_VARIABLES).forEach(variables::remove);
        return variables;
    }

    private void checkSilence() {
        Contact contact = uplink.contact();
        if (!contact.withinTtl()) {
            allocations.serversSilentFor(
                    requireNonNullElse(contact.silence(), Duration.between(started, Instant.now())));
        }
        loop.after(SILENCE_CHECK, this::checkSilence);
    }

    public String nodeId() {
        return node.get().id();
    }

    public Diagnostics.OwnNode describe() {
        return new Diagnostics.OwnNode(nodeId(), uplink.contact().problem());
    }

    /** Completes with the node's id once a server has registered it. */
    public CompletableFuture<String> registered() {
        return registered.copy();
    }

    /** What the same agent's service discovery needs of this client. */
    public LocalClient forDiscovery() {
        return new LocalClient(credentials, servers, this::consulServices, gate::isEnforced);
    }

    private List<LocalJobService> consulServices() {
        return allocations.list().stream()
                .flatMap(allocation -> allocation.services().stream())
                .filter(each -> each.provider().equals("consul"))
                .map(each -> new LocalJobService(each.service(), each.checks()))
                .toList();
    }

    /** Where the agent's own HTTP port is, if it has one. */
    public Optional<InetSocketAddress> httpAddress() {
        return Optional.ofNullable(http).map(AgentHttp::address);
    }

    /** Applies {@code servers} and {@code meta}. Nothing happens if they have not changed. */
    public synchronized void reload(ClientSettings settings) {
        servers.configure(settings.servers());
        node.configure(settings.meta());
    }

    /** Stops every task, takes no more, and returns once they are dead. */
    public void stopTasks() {
        allocations.stopAll();
    }

    /** Leaves the tasks running, for the next agent to find. */
    @Override
    public synchronized void close() {
        parts.close();
    }
}
