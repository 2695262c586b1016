package muster.http.nomad.namespace;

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
import muster.http.nomad.Writes;
import muster.http.query.Answer;
import muster.http.query.Listing;
import muster.http.query.Lookup;
import muster.http.query.Query;
import muster.protocol.acl.Permissions;
import muster.protocol.job.JobId;
import muster.protocol.row.Ranges;
import muster.protocol.row.Scope;
import muster.protocol.row.Stamp;
import muster.protocol.row.Table;
import muster.protocol.settings.Namespace;
import muster.protocol.settings.SettingsCommand;
import muster.protocol.variable.Variable;
import muster.protocol.view.ClusterState;
import muster.protocol.view.JobStatus;
import org.jspecify.annotations.Nullable;

/** Every route of namespaces. */
public final class NamespaceRoutes {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9-]{1,128}");
    private static final int LONGEST_DESCRIPTION = 256;
    private static final Lookup<Namespace> ONE = new Lookup<>(
            Table.NAMESPACE,
            "namespace",
            (state, name) -> state.settings().allNamespaces().get(name),
            NamespaceRoutes::json);

    private NamespaceRoutes() {}

    public static List<Route> of(Reads reads, Writes writes) {
        return List.of(
                reads.list("/v1/namespaces", (request, listing) -> new All(request.sight(), listing))
                        .needs(Rules.FILTERED),
                reads.route("/v1/namespace/{name}", request -> ONE.of(request.path("name")))
                        .needs(ask -> ask.may().seesNamespace(ask.request().path("name"))),
                Route.put(
                                "/v1/namespace",
                                request -> put(writes, request, request.json().requiredText("Name")))
                        .needs(Rules.MANAGEMENT),
                Route.put("/v1/namespace/{name}", request -> put(writes, request, request.path("name")))
                        .needs(Rules.MANAGEMENT),
                Route.delete("/v1/namespace/{name}", request -> delete(writes, request))
                        .needs(Rules.MANAGEMENT));
    }

    private static CompletionStage<Reply> put(Writes writes, Request request, String name) {
        Fields body = request.json();
        body.requireSame("Name", name);
        if (!NAME.matcher(name).matches()) {
            throw ApiException.badRequest("invalid name: a namespace's has 1 to 128 letters, digits and dashes");
        }
        body.refuse("Quota", "Muster has no quotas");
        body.refuse("VaultConfiguration", "Muster does not talk to Vault");
        body.refuse("ConsulConfiguration", "Muster has one catalog for all namespaces");
        Fields capabilities = body.objectOrEmpty("Capabilities");
        Fields pools = body.objectOrEmpty("NodePoolConfiguration");
        if (pools.asksFor("Allowed") && pools.asksFor("Denied")) {
            throw ApiException.badRequest("NodePoolConfiguration takes Allowed or Denied, not both");
        }
        // An empty list of allowed pools, unlike none, leaves a namespace only its default pool.
        boolean onlyDefault = pools.get("Allowed") != null && !pools.asksFor("Allowed") && !pools.asksFor("Denied");
        return change(
                writes,
                request,
                name,
                new Namespace(
                        name,
                        body.text("Description", LONGEST_DESCRIPTION),
                        body.textMap("Meta"),
                        new Namespace.Choice(
                                capabilities.texts("EnabledTaskDrivers"), capabilities.texts("DisabledTaskDrivers")),
                        new Namespace.Choice(
                                capabilities.texts("EnabledNetworkModes"), capabilities.texts("DisabledNetworkModes")),
                        pools.text("Default"),
                        new Namespace.Choice(
                                pools.texts("Allowed"), onlyDefault ? List.of("*") : pools.texts("Denied"))));
    }

    private static CompletionStage<Reply> delete(Writes writes, Request request) {
        String name = request.path("name");
        if (name.equals(JobId.DEFAULT_NAMESPACE)) {
            throw ApiException.badRequest("the default namespace cannot be deleted");
        }
        return writes.freshView(request).thenCompose(state -> {
            ApiException.found(state.settings().namespaces().get(name), "namespace");
            String content = contentOf(state, name);
            if (content != null) {
                throw new ApiException(409, "namespace \"%s\" has %s".formatted(name, content));
            }
            return change(writes, request, name, null);
        });
    }

    /** What keeps a namespace from being deleted, or null if nothing does. */
    public static @Nullable String contentOf(ClusterState state, String name) {
        if (state.jobsStartingWith(new JobId(name, "").key())
                .anyMatch(job -> state.standing(job.id()).status() != JobStatus.DEAD)) {
            return "non-terminal jobs";
        }
        return Ranges.startingWith(state.variables(), Variable.key(name, "")).isEmpty() ? null : "variables";
    }

    private static CompletionStage<Reply> change(
            Writes writes, Request request, String name, @Nullable Namespace namespace) {
        return writes.submit(request, new SettingsCommand.ChangeNamespace(name, namespace))
                .thenApply(outcome -> Writes.indexed(outcome.reached(), Reply.empty()));
    }

    private static ObjectNode json(ClusterState state, Namespace namespace) {
        Stamp stamp = state.stamp(Table.NAMESPACE.row(namespace.name()));
        ObjectNode json = Json.object()
                .put("Name", namespace.name())
                .put("Description", namespace.description())
                .put("Quota", "")
                .put("CreateIndex", Math.max(1, stamp.createIndex()))
                .put("ModifyIndex", Math.max(1, stamp.modifyIndex()))
                .putNull("Capabilities")
                .putNull("NodePoolConfiguration")
                .set("Meta", Json.textsOrNull(namespace.meta()));
        if (!namespace.drivers().equals(Namespace.Choice.ANY)
                || !namespace.networkModes().equals(Namespace.Choice.ANY)) {
            ObjectNode capabilities = json.putObject("Capabilities");
            put(capabilities, "EnabledTaskDrivers", "DisabledTaskDrivers", namespace.drivers());
            put(capabilities, "EnabledNetworkModes", "DisabledNetworkModes", namespace.networkModes());
        }
        if (!namespace.pools().equals(Namespace.Choice.ANY)
                || !namespace.defaultPool().isEmpty()) {
            put(
                    json.putObject("NodePoolConfiguration").put("Default", namespace.defaultPool()),
                    "Allowed",
                    "Denied",
                    namespace.pools());
        }
        return json;
    }

    private static void put(ObjectNode json, String allowed, String denied, Namespace.Choice choice) {
        json.set(allowed, Json.textsOrNull(choice.allowed()));
        json.set(denied, Json.textsOrNull(choice.denied()));
    }

    private record All(Permissions may, Listing listing) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.NAMESPACE.all());
        }

        @Override
        public Answer answer(ClusterState state) {
            return listing.page(
                    Ranges.startingWith(state.settings().allNamespaces(), listing.prefix()).values().stream()
                            .filter(each -> may.seesNamespace(each.name())),
                    Listing.Layout.<Namespace>of(each -> Listing.Position.of(each.name()), each -> json(state, each)));
        }
    }
}
