package muster.http;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import muster.http.acl.AclRoutes;
import muster.http.acl.Callers;
import muster.http.acl.Guard;
import muster.http.acl.Identities;
import muster.http.acl.Replication;
import muster.http.audit.AuditRoutes;
import muster.http.consul.ConsulApi;
import muster.http.consul.RecentStates;
import muster.http.edge.Admission;
import muster.http.edge.ApiException;
import muster.http.edge.Limits;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.RouteTable;
import muster.http.edge.Timers;
import muster.http.edge.Usage;
import muster.http.edge.WorkPool;
import muster.http.event.EventFeed;
import muster.http.event.EventStreamRoute;
import muster.http.metrics.Meters;
import muster.http.metrics.MetricsRoute;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Reads;
import muster.http.nomad.Writes;
import muster.http.nomad.allocation.AllocationRoutes;
import muster.http.nomad.cluster.AbsentRoutes;
import muster.http.nomad.cluster.AgentRoutes;
import muster.http.nomad.cluster.DiagnosticRoutes;
import muster.http.nomad.cluster.KeyringRoutes;
import muster.http.nomad.cluster.LoadReport;
import muster.http.nomad.cluster.OperatorRoutes;
import muster.http.nomad.cluster.PeerRoutes;
import muster.http.nomad.cluster.SnapshotRoutes;
import muster.http.nomad.deployment.DeploymentRoutes;
import muster.http.nomad.evaluation.EvaluationQueries;
import muster.http.nomad.job.JobRoutes;
import muster.http.nomad.namespace.NamespaceRoutes;
import muster.http.nomad.node.NodePools;
import muster.http.nomad.node.NodeRoutes;
import muster.http.nomad.search.SearchRoutes;
import muster.http.nomad.service.ServiceRoutes;
import muster.http.nomad.variable.VariableRoutes;
import muster.http.port.BindFailure;
import muster.http.port.Listener;
import muster.http.port.Port;
import muster.http.port.Traffic;
import muster.http.query.Moments;
import muster.http.query.Queries;
import muster.http.region.Federation;
import muster.http.region.Forwarding;
import muster.http.region.Joining;
import muster.http.rpc.AccessProtocol;
import muster.http.rpc.AgentProtocol;
import muster.http.rpc.ClientProtocol;
import muster.http.rpc.RelayRoutes;
import muster.http.rpc.Switchboard;
import muster.http.ui.LiveReads;
import muster.http.ui.UiFiles;
import muster.http.ui.UiRoutes;
import muster.http.watch.HttpCourier;
import muster.http.watch.WatchRoutes;
import muster.http.watch.Webhooks;
import muster.protocol.agent.AgentApi;
import muster.protocol.agent.Diagnostics;
import muster.protocol.control.ControlPlane;
import muster.protocol.rpc.Rpc;

/** A server's HTTP ports: the API, Consul's API, and the one that clients dial. All answer whether or not there is a leader. */
public final class HttpServer implements AutoCloseable {
    /** Room for tens of thousands of clients, each with a few connections, and any number behind one address. */
    private static final Limits RPC_LIMITS = new Limits(0, 200_000);

    private final ControlPlane control;
    private final Timers.Threaded timers = new Timers.Threaded();
    private final HttpCourier courier = new HttpCourier(timers);
    private final WorkPool auditPool = new WorkPool("http-audit", 4);
    private final Queries queries;
    private final EventFeed feed;
    private final Webhooks webhooks;
    private final Port http;
    private final Port rpc;
    private final Port consul;
    private final RecentStates recent;
    private final Federation federation;
    private final Joining joining;
    private final Callers callers;
    private final Guard guard;
    private final Diagnostics diagnostics;
    private final LoadReport load;
    private final Identities identities;
    private final Replication replication;
    private final List<Route> declared = new ArrayList<>();
    private final List<Listener> listeners = new ArrayList<>();
    private volatile HttpSettings settings;

    private HttpServer(HttpSettings settings, ControlPlane control, Diagnostics diagnostics) {
        this.settings = settings;
        this.diagnostics = diagnostics;
        this.control = control;
        queries = new Queries(control, timers);
        feed = new EventFeed(control, queries.pool(), EventFeed.DEFAULT_BUFFER_BYTES);
        webhooks = new Webhooks(control, queries, timers, courier);
        Admission api = new Admission(settings.limits());
        Usage usage = new Usage(System::nanoTime);
        load = new LoadReport(control, usage);
        http = new Port("http", api, api, new Traffic(), usage);
        rpc = new Port("rpc", new Admission(RPC_LIMITS), api, new Traffic(), usage);
        consul = new Port("consul", new Admission(settings.consulLimits()), api, new Traffic(), usage);
        recent = new RecentStates(control);
        federation = new Federation(control, settings.tls(), timers);
        joining = new Joining(federation, settings.federation(), settings.tls(), timers);
        callers = new Callers(settings.acl().enabled());
        guard = new Guard(control, callers, timers);
        identities = new Identities(control, settings.acl());
        replication = new Replication(control, federation, settings.acl(), timers, queries.pool());
    }

    /** Starts a server that has no agent beside it. */
    public static HttpServer start(HttpSettings settings, ControlPlane control) {
        return start(
                settings,
                control,
                call -> CompletableFuture.failedFuture(ApiException.notFound("this server runs no agent")));
    }

    public static HttpServer start(HttpSettings settings, ControlPlane control, AgentApi agent) {
        return start(settings, control, agent, Diagnostics.NONE);
    }

    /** Returns once all ports are open. Throws {@link BindFailure} if one cannot be, and leaves nothing running. */
    public static HttpServer start(
            HttpSettings settings, ControlPlane control, AgentApi agent, Diagnostics diagnostics) {
        HttpServer server = new HttpServer(settings, control, diagnostics);
        try {
            server.listen(agent);
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
        return server;
    }

    private void listen(AgentApi agent) {
        Switchboard switchboard = new Switchboard(timers);
        ConsulApi consulApi = new ConsulApi(control, queries, recent);
        List<Route> api = new ArrayList<>(apiRoutes(switchboard));
        api.addAll(guard.around(UiRoutes.borrowedFrom(consulApi.shared())));
        api.add(guard.around(new LiveReads(timers, queries.pool()).route(api)));
        api.addAll(new UiFiles().routes());
        listeners.add(new Listener(http, settings.http(), settings.tls().http(), table(api)));
        // Clients forward what reaches their own API port, so their port serves the API too.
        List<Route> forClients =
                new ArrayList<>(new ClientProtocol(control, queries, switchboard, callers.isEnforced()).routes());
        forClients.addAll(new AgentProtocol(control, queries, timers, callers, settings.tls()).routes());
        forClients.addAll(new AccessProtocol(control, callers, identities).routes());
        forClients.add(joining.greetingRoute());
        forClients.replaceAll(route -> route.guardedBy(HttpServer::refuseRelayed));
        forClients.addAll(api);
        forClients.addAll(guard.around(consulApi.forwarded()));
        listeners.add(new Listener(rpc, settings.rpc(), settings.tls().rpc(), table(forClients)));
        joining.start(control.status().self());
        InetSocketAddress consulAddress = settings.consul();
        if (consulAddress != null) {
            listeners.add(new Listener(
                    consul, consulAddress, settings.tls().consul(), table(guard.around(consulApi.withAgent(agent)))));
        }
    }

    private static void refuseRelayed(Request request) {
        ApiException.requirePermission(request.header(Rpc.RELAYED_HEADER).isEmpty());
    }

    private RouteTable table(List<Route> routes) {
        declared.addAll(routes);
        return new RouteTable(routes);
    }

    /** Those of every port, as they were declared. */
    public List<Route> routes() {
        return List.copyOf(declared);
    }

    private List<Route> apiRoutes(Switchboard switchboard) {
        Reads reads = new Reads(control, queries);
        Writes writes = new Writes(control);
        return Stream.of(
                        JobRoutes.of(control, reads, writes, () -> settings.jobs()),
                        AllocationRoutes.of(reads, writes),
                        EvaluationQueries.routes(reads, writes),
                        DeploymentRoutes.of(reads, writes),
                        NodeRoutes.of(reads, writes),
                        NodePools.routes(reads, writes),
                        VariableRoutes.of(reads, writes),
                        ServiceRoutes.of(reads),
                        SearchRoutes.of(reads),
                        UiRoutes.of(control, reads, callers.isEnforced()),
                        AgentRoutes.of(control, federation, callers.isEnforced(), diagnostics),
                        new DiagnosticRoutes(control, diagnostics, switchboard).routes(),
                        new PeerRoutes(control, federation).routes(),
                        AbsentRoutes.all(),
                        new SnapshotRoutes(control, reads).routes(),
                        new KeyringRoutes(control, reads, writes).routes(),
                        AclRoutes.of(reads, writes, settings.acl()),
                        NamespaceRoutes.of(reads, writes),
                        identities.routes(),
                        OperatorRoutes.of(control, reads, writes),
                        RelayRoutes.of(control, switchboard),
                        WatchRoutes.of(control, reads, writes, queries),
                        AuditRoutes.of(control.history(), reads, auditPool),
                        List.of(
                                new EventStreamRoute(control, reads, feed, queries.pool(), timers).route(),
                                joining.joinRoute(),
                                load.route(),
                                replication.route(reads),
                                new MetricsRoute(control, this::measure).route()))
                .flatMap(List::stream)
                .map(route -> route.taking("region", "namespace", "stale", "consistent", "pretty")
                        .guardedBy(Namespaces::of))
                .map(route -> route.parameters().contains(Route.ANY_PARAMETER)
                                && !route.parameters().contains("at")
                        ? route.guardedBy(Moments::requirePresent)
                        : route)
                .map(guard::around)
                .map(replication::around)
                // Outside the guard, since the region that answers is the one that knows the token.
                .map(new Forwarding(federation)::around)
                .toList();
    }

    private void measure(Meters meters) {
        for (Port port : List.of(http, rpc, consul)) {
            meters.gauge("nomad.http.connections", port.connections().connections(), "port", port.name());
            port.traffic()
                    .forEach((status, count) -> meters.counter(
                            "nomad.http.replies", count.doubleValue(), "port", port.name(), "status", status));
        }
        settings.tls()
                .expiry()
                .ifPresent(end -> meters.gauge("nomad.agent.tls.cert.expiration_seconds", secondsUntil(end)));
        settings.tls()
                .authorityExpiry()
                .ifPresent(end -> meters.gauge("nomad.agent.tls.ca.expiration_seconds", secondsUntil(end)));
        federation.measure(meters);
        load.measure(meters);
        meters.gauge("nomad.agent.reload_refused", diagnostics.facts().reloadRefused() ? 1 : 0);
        meters.gauge("nomad.http.parked_limit", settings.limits().parked());
        meters.gauge("nomad.http.parked", http.parking().parked());
        meters.gauge("nomad.http.subscriptions", queries.subscriptions().topics());
        meters.gauge("nomad.http.cache_bytes", (double) queries.results().cachedBytes());
        meters.gauge("nomad.http.event_buffer_bytes", (double) feed.bufferedBytes());
        meters.counter("nomad.http.evaluations", (double) queries.results().evaluations());
    }

    private static double secondsUntil(Instant end) {
        return (double) Duration.between(Instant.now(), end).toSeconds();
    }

    public InetSocketAddress httpAddress() {
        return listeners.get(0).address();
    }

    public InetSocketAddress rpcAddress() {
        return listeners.get(1).address();
    }

    /** Only for a server that has a Consul port. */
    public InetSocketAddress consulAddress() {
        return listeners.get(2).address();
    }

    /** Applies new limits and job settings. No connection is dropped, and the addresses stay as they are. */
    public void reload(HttpSettings changed) {
        settings = changed;
        http.connections().change(changed.limits());
        consul.connections().change(changed.consulLimits());
    }

    @Override
    public void close() {
        webhooks.close();
        listeners.forEach(Listener::close);
        listeners.clear();
        joining.close();
        federation.close();
        guard.close();
        replication.close();
        feed.close();
        recent.close();
        queries.close();
        auditPool.close();
        courier.close();
        timers.close();
    }
}
