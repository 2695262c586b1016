package muster.http.rpc;

import static muster.protocol.acl.Capability.READ;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import muster.http.acl.Callers;
import muster.http.edge.ApiException;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Timers;
import muster.http.filter.Filter;
import muster.http.json.Json;
import muster.http.nomad.Writes;
import muster.http.query.Queries;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.agent.AgentRpc;
import muster.protocol.agent.CheckStatus;
import muster.protocol.agent.Inventory;
import muster.protocol.agent.LocalService;
import muster.protocol.agent.Resolve;
import muster.protocol.agent.Sift;
import muster.protocol.catalog.CatalogCommand;
import muster.protocol.catalog.Instance;
import muster.protocol.catalog.ListedNode;
import muster.protocol.catalog.NodeIdentity;
import muster.protocol.control.ControlPlane;
import muster.protocol.entity.Outcome;
import muster.protocol.entity.Refusal;
import muster.protocol.journal.Origin;
import muster.protocol.schema.Bytes;
import muster.protocol.tls.Tls;
import muster.protocol.view.ClusterState;
import org.apache.pekko.util.ByteString;
import org.pcollections.TreePMap;

/** The server's end of what every agent calls for its services, its watches, its templates and DNS. */
public final class AgentProtocol {
    /** More than the largest inventory takes, so that two agents of one name cannot undo each other for ever. */
    private static final int MOST_SYNC_ROUNDS = 16;

    static final Origin AGENT = Origin.of("agent");

    private final ControlPlane control;
    private final AgentWatches watches;
    private final TemplateFeed templates;
    private final AgentCheck check;
    private final Callers callers;

    public AgentProtocol(ControlPlane control, Queries queries, Timers timers, Callers callers, Tls tls) {
        this.callers = callers;
        check = new AgentCheck(control, tls);
        this.control = control;
        NewsPoll news = new NewsPoll(queries, timers);
        watches = new AgentWatches(control, news, callers, check);
        templates = new TemplateFeed(control, callers, news);
    }

    public List<Route> routes() {
        return List.of(
                ClientProtocol.route(AgentRpc.SYNC, this::sync),
                ClientProtocol.route(AgentRpc.DECLARE, watches::declare),
                ClientProtocol.route(AgentRpc.RESULTS, watches::await),
                ClientProtocol.route(AgentRpc.TEMPLATE_DATA, templates::await),
                ClientProtocol.route(
                        AgentRpc.RESOLVE,
                        (request, lookup) -> CompletableFuture.completedFuture(resolve(request, lookup))),
                ClientProtocol.route(
                        AgentRpc.SIFT, (request, sift) -> CompletableFuture.completedFuture(sift(request, sift))));
    }

    private CompletionStage<AgentRpc.Synced> sync(Request request, Inventory inventory) {
        if (control.view().catalog().isNameTaken(inventory.node())) {
            return CompletableFuture.completedFuture(new AgentRpc.Synced("another live agent is named \"%s\""
                    .formatted(inventory.node().name())));
        }
        check.requireIs(request, inventory.node());
        return apply(request, new CatalogCommand.Sync(inventory), MOST_SYNC_ROUNDS);
    }

    private CompletionStage<AgentRpc.Synced> apply(Request request, CatalogCommand.Sync sync, int rounds) {
        return request.resuming(control.submit(sync, AGENT)).thenCompose(outcome -> {
            if (outcome instanceof Refusal refusal
                    && ApiException.of(refusal).status() / 100 == 4
                    && ApiException.of(refusal).status() != 429) {
                return CompletableFuture.completedFuture(new AgentRpc.Synced(refusal.message()));
            }
            Writes.accepted(outcome);
            boolean partial = outcome instanceof Outcome.Applied
                    && !sync.isCompleteIn(control.view()
                            .catalog()
                            .entities()
                            .get(sync.entity().key()));
            return partial && rounds > 1
                    ? apply(request, sync, rounds - 1)
                    : CompletableFuture.completedFuture(new AgentRpc.Synced(""));
        });
    }

    /** From this server's own view, so that names resolve while there is no leader. */
    private Resolve.Answer resolve(Request request, Resolve lookup) {
        check.requireGenuine(request);
        ClusterState state = control.view();
        if (state.index() == 0) {
            throw new ApiException(503, "this server has not loaded the catalog yet");
        }
        Permissions may = callers.permissions(lookup.token(), state);
        if (lookup.kind() != Resolve.Kind.SERVICE) {
            Stream<ListedNode> nodes = lookup.kind() == Resolve.Kind.NODE
                    ? Stream.ofNullable(state.catalog().node(lookup.name()))
                    : state.catalog().nodes().values().stream()
                            .filter(node -> node.identity().address().equals(lookup.name()));
            return new Resolve.Answer(nodes.map(ListedNode::identity)
                    .filter(node -> may.allows(Realm.NODE, node.name(), READ))
                    .map(node -> new Resolve.Location(node.name(), node.address(), "", 0, 0, node.meta()))
                    .toList());
        }
        List<String> tags = lookup.tag().isEmpty() ? List.of() : List.of(lookup.tag());
        return new Resolve.Answer(state.catalog()
                .instancesOf(lookup.name())
                .filter(instance -> may.allows(Realm.SERVICE, instance.service().name(), READ))
                .filter(instance -> instance.status() != CheckStatus.CRITICAL && instance.hasTags(tags))
                .map(AgentProtocol::locate)
                .toList());
    }

    private static Resolve.Location locate(Instance instance) {
        LocalService service = instance.service();
        int weight = instance.status() == CheckStatus.PASSING
                ? service.weights().passing()
                : service.weights().warning();
        NodeIdentity node = instance.node().identity();
        return new Resolve.Location(
                node.name(), node.address(), service.address(), service.port(), weight, TreePMap.empty());
    }

    private static JsonNode parsed(Bytes json) {
        return Json.parse(ByteString.fromArrayUnsafe(json.toArray()));
    }

    private Sift.Answer sift(Request request, Sift sift) {
        check.requireGenuine(request);
        try {
            Filter filter = Filter.parse(sift.expression()).fitting(parsed(sift.specimen()));
            return new Sift.Answer(
                    sift.objects().entrySet().stream()
                            .filter(entry -> filter.accepts(() -> parsed(entry.getValue())))
                            .map(Map.Entry::getKey)
                            .toList(),
                    "");
        } catch (ApiException e) {
            return new Sift.Answer(List.of(), e.getMessage());
        }
    }
}
