package muster.http.nomad.node;

import static java.util.Objects.requireNonNull;
import static muster.protocol.acl.Capability.DELETE;
import static muster.protocol.acl.Capability.LIST_JOBS;
import static muster.protocol.acl.Capability.READ;
import static muster.protocol.acl.Capability.WRITE;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.regex.Pattern;
import muster.http.acl.Rules;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.http.nomad.Reads;
import muster.http.nomad.Stamps;
import muster.http.nomad.Visible;
import muster.http.nomad.Writes;
import muster.http.nomad.job.JobQueries;
import muster.http.query.Answer;
import muster.http.query.Listing;
import muster.http.query.Query;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.node.Node;
import muster.protocol.row.Ranges;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.settings.NodePool;
import muster.protocol.settings.SettingsCommand;
import muster.protocol.view.ClusterState;
import muster.protocol.view.JobStatus;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** Node pools. One exists if it is built in, an operator described it, or a node names it. */
public final class NodePools {
    private static final Pattern NAME = Pattern.compile("[\\w-]{1,128}");
    private static final List<NodePool> BUILT_IN = List.of(
            new NodePool(NodePool.ALL, "Every node of the cluster.", TreePMap.empty()),
            new NodePool(NodePool.DEFAULT, "The nodes that name no pool.", TreePMap.empty()));

    private NodePools() {}

    public static List<Route> routes(Reads reads, Writes writes) {
        return List.of(
                reads.list("/v1/node/pools", (request, listing) -> new All(request.sight(), listing))
                        .needs(Rules.FILTERED),
                reads.route("/v1/node/pool/{name}", request -> new One(request.path("name")))
                        .needs(Rules.on(Realm.NODE_POOL, "name", READ)),
                reads.list(
                                "/v1/node/pool/{name}/nodes",
                                (request, listing) -> NodeQueries.All.of(request, request.path("name"), listing))
                        .taking("resources", "os")
                        .needs(Rules.on(Realm.NODE_POOL, "name", READ).and(Rules.NODE_READ)),
                reads.list(
                                "/v1/node/pool/{name}/jobs",
                                (request, listing) -> new JobQueries.All(
                                        Visible.of(request, LIST_JOBS),
                                        request.path("name"),
                                        listing,
                                        request.parameters().flag("meta")))
                        .taking("meta")
                        .needs(Rules.on(Realm.NODE_POOL, "name", READ).and(Rules.listing(LIST_JOBS))),
                Route.put(
                                "/v1/node/pools",
                                request -> put(writes, request, request.json().requiredText("Name")))
                        .needs(ask -> ask.may()
                                .allows(Realm.NODE_POOL, ask.request().json().text("Name"), WRITE)),
                Route.put("/v1/node/pool/{name}", request -> put(writes, request, request.path("name")))
                        .needs(Rules.on(Realm.NODE_POOL, "name", WRITE)),
                Route.delete("/v1/node/pool/{name}", request -> delete(writes, request))
                        .needs(Rules.on(Realm.NODE_POOL, "name", DELETE)));
    }

    public static boolean exists(ClusterState state, String name) {
        return isBuiltIn(name) || state.settings().nodePools().containsKey(name) || hasNodes(state, name);
    }

    public static PSortedMap<String, NodePool> all(ClusterState state) {
        PSortedMap<String, NodePool> pools = state.settings().nodePools();
        for (NodePool pool : BUILT_IN) {
            pools = pools.plus(pool.name(), pool);
        }
        for (Node node : state.nodes().entities().values()) {
            String name = node.info().nodePool();
            pools = pools.containsKey(name) ? pools : pools.plus(name, new NodePool(name, "", TreePMap.empty()));
        }
        return pools;
    }

    public static ObjectNode json(ClusterState state, NodePool pool) {
        return Stamps.indexes(state.stamp(Table.NODE_POOL.row(pool.name())))
                .put("Name", pool.name())
                .put("Description", pool.description())
                .putNull("SchedulerConfiguration")
                .set("Meta", Json.textsOrNull(pool.meta()));
    }

    private static boolean isBuiltIn(String name) {
        return name.equals(NodePool.ALL) || name.equals(NodePool.DEFAULT);
    }

    private static boolean hasNodes(ClusterState state, String name) {
        return state.nodes().entities().values().stream()
                .anyMatch(node -> node.info().nodePool().equals(name));
    }

    private static void requireChangeable(String name) {
        if (isBuiltIn(name)) {
            throw ApiException.badRequest("the built-in node pool \"%s\" cannot be changed".formatted(name));
        }
        if (!NAME.matcher(name).matches()) {
            throw ApiException.badRequest("a node pool's name has 1 to 128 letters, digits, dashes and underscores");
        }
    }

    private static CompletionStage<Reply> put(Writes writes, Request request, String name) {
        Fields body = request.json();
        requireChangeable(name);
        body.requireSame("Name", name);
        body.refuse("SchedulerConfiguration", "one scheduler configuration holds for all pools");
        body.refuse("NodeIdentityTTL", "nodes prove who they are with a secret that does not expire");
        return change(writes, request, name, new NodePool(name, body.text("Description"), body.textMap("Meta")));
    }

    private static CompletionStage<Reply> delete(Writes writes, Request request) {
        String name = request.path("name");
        requireChangeable(name);
        return writes.freshView(request).thenCompose(state -> {
            ApiException.found(all(state).get(name), "node pool");
            boolean hasJobs = state.jobsStartingWith("")
                    .anyMatch(job ->
                            requireNonNull(job.current()).spec().nodePool().equals(name)
                                    && state.standing(job.id()).status() != JobStatus.DEAD);
            if (hasJobs || hasNodes(state, name)) {
                throw new ApiException(
                        409, "node pool \"%s\" has %s".formatted(name, hasJobs ? "jobs that have not ended" : "nodes"));
            }
            return change(writes, request, name, null);
        });
    }

    private static CompletionStage<Reply> change(Writes writes, Request request, String name, @Nullable NodePool pool) {
        return writes.submit(request, new SettingsCommand.ChangeNodePool(name, pool))
                .thenApply(outcome -> Writes.indexed(outcome.reached(), Reply.empty()));
    }

    record All(Permissions may, Listing listing) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.NODE_POOL.all(), Table.NODE.all());
        }

        @Override
        public Answer answer(ClusterState state) {
            return listing.page(
                    Ranges.startingWith(all(state), listing.prefix()).values().stream()
                            .filter(pool -> may.allows(Realm.NODE_POOL, pool.name(), READ)),
                    Listing.Layout.<NodePool>of(pool -> Listing.Position.of(pool.name()), pool -> json(state, pool)));
        }
    }

    record One(String name) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.NODE_POOL.row(name), Table.NODE.all());
        }

        @Override
        public Answer answer(ClusterState state) {
            return Answer.of(all(state).get(name), "node pool", pool -> json(state, pool));
        }
    }
}
