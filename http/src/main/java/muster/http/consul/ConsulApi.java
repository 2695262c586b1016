package muster.http.consul;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import muster.http.acl.Callers;
import muster.http.acl.Rules;
import muster.http.consul.catalog.CatalogRoutes;
import muster.http.consul.catalog.CatalogTransactions;
import muster.http.consul.kv.KvRoutes;
import muster.http.consul.kv.KvTransactions;
import muster.http.consul.kv.SessionRoutes;
import muster.http.edge.Body;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.nomad.Reads;
import muster.http.nomad.Writes;
import muster.http.query.Moments;
import muster.http.query.Queries;
import muster.protocol.agent.AgentApi;
import muster.protocol.control.ControlPlane;
import muster.protocol.rpc.ClientApi;
import muster.protocol.schema.Bytes;
import org.apache.pekko.http.javadsl.model.ContentTypes;

/** The routes of Consul's API. */
public final class ConsulApi {
    private static final Map<String, String> UNSUPPORTED = Map.ofEntries(
            Map.entry("connect", "Connect"),
            Map.entry("agent/connect", "Connect"),
            Map.entry("catalog/connect", "Connect"),
            Map.entry("catalog/gateway-services", "Connect gateways"),
            Map.entry("health/connect", "Connect"),
            Map.entry("health/ingress", "Connect gateways"),
            Map.entry("discovery-chain", "Connect discovery chains"),
            Map.entry("config", "Connect configuration entries"),
            Map.entry("query", "prepared queries"),
            Map.entry("partition", "admin partitions"),
            Map.entry("partitions", "admin partitions"),
            Map.entry("namespace", "Consul namespaces"),
            Map.entry("namespaces", "Consul namespaces"),
            Map.entry("peering", "cluster peering"),
            Map.entry("peerings", "cluster peering"),
            Map.entry("acl", "Consul's ACL routes"),
            Map.entry("snapshot", "Consul snapshots"),
            Map.entry("coordinate/update", "network coordinates"),
            Map.entry("operator", "Consul's operator routes, but for the list of servers"));

    private final ControlPlane control;
    private final List<Route> shared;

    public ConsulApi(ControlPlane control, Queries queries, RecentStates recent) {
        Conventions conventions = new Conventions(control, new Reads(control, queries));
        this.control = control;
        Writes writes = new Writes(control);
        shared = Stream.of(
                        KvRoutes.of(conventions, writes),
                        List.of(new TransactionRoute(
                                        new KvTransactions(conventions, writes, recent),
                                        new CatalogTransactions(conventions, writes, recent))
                                .route()),
                        SessionRoutes.of(control, conventions, writes),
                        UserEventRoutes.of(conventions, writes, queries),
                        CatalogRoutes.of(conventions, writes),
                        ClusterRoutes.of(control, conventions),
                        unsupported())
                .flatMap(List::stream)
                .map(conventions::addressed)
                .toList();
    }

    /** For a server's own Consul port, where the agent of its process answers for itself, and judges the token as a client agent does. */
    public List<Route> withAgent(AgentApi agent) {
        return Stream.concat(
                        shared.stream(),
                        Stream.of(Route.any("/v1/agent/{rest*}", request -> relay(request, agent))
                                .guardedBy(Moments::requirePresent)
                                .needs(Rules.FILTERED)))
                .toList();
    }

    /** Those that every server answers alike. */
    public List<Route> shared() {
        return shared;
    }

    /** For the rpc port, to which client agents pass what reaches their Consul ports. */
    public List<Route> forwarded() {
        return shared.stream()
                .map(route -> route.under(AgentApi.FORWARD_PREFIX))
                .toList();
    }

    private CompletionStage<Reply> relay(Request request, AgentApi agent) {
        ClientApi.Call call = new ClientApi.Call(
                request.method(),
                request.rawPath(),
                request.rawQuery(),
                Bytes.copyOf(request.body().toArrayUnsafe()),
                Callers.secretOf(request));
        return request.resuming(agent.serve(call))
                .thenApply(answer -> reply(
                        call.path().equals("/v1/agent/self")
                                ? ClusterRoutes.withStanding(answer, control.status())
                                : answer));
    }

    private static Reply reply(AgentApi.Answer answer) {
        return Reply.of(
                answer.status(),
                answer.contentType().isEmpty()
                        ? ContentTypes.NO_CONTENT_TYPE
                        : ContentTypes.parse(answer.contentType()),
                Body.owning(answer.body().toArray()));
    }

    private static List<Route> unsupported() {
        List<Route> routes = new ArrayList<>();
        new TreeMap<>(UNSUPPORTED).forEach((path, feature) -> {
            Route.Handler refuse = request -> {
                throw Conventions.unsupported(feature);
            };
            routes.add(Route.any("/v1/" + path, refuse).needs(Rule.OPEN));
            routes.add(Route.any("/v1/" + path + "/{rest*}", refuse).needs(Rule.OPEN));
        });
        return routes;
    }
}
