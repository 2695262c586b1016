package muster.http.nomad.variable;

import static muster.protocol.acl.Capability.DESTROY;
import static muster.protocol.acl.Capability.LIST;
import static muster.protocol.acl.Capability.READ;
import static muster.protocol.acl.Capability.WRITE;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.regex.Pattern;
import muster.http.acl.Rules;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.filter.Filter;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Reads;
import muster.http.nomad.Stamps;
import muster.http.nomad.Writes;
import muster.http.query.Answer;
import muster.http.query.Listing;
import muster.http.query.Lookup;
import muster.http.query.Query;
import muster.protocol.acl.Capability;
import muster.protocol.acl.Permissions;
import muster.protocol.entity.Outcome;
import muster.protocol.row.Ranges;
import muster.protocol.row.Scope;
import muster.protocol.row.Stamp;
import muster.protocol.row.Table;
import muster.protocol.variable.Variable;
import muster.protocol.variable.VariableCommand;
import muster.protocol.view.ClusterState;
import org.pcollections.TreePMap;

/** Variables: small maps of secrets, with check-and-set. */
public final class VariableRoutes {
    private static final Lookup<Variable> ONE = new Lookup<>(
            Table.VARIABLE, "variable", (state, key) -> state.variables().get(key), VariableRoutes::whole);

    private static final Pattern PATH = Pattern.compile("[\\w~/-]{1,128}");
    private static final int MOST_BYTES = 64 << 10;

    private final Writes writes;

    private VariableRoutes(Writes writes) {
        this.writes = writes;
    }

    public static List<Route> of(Reads reads, Writes writes) {
        VariableRoutes routes = new VariableRoutes(writes);
        return List.of(
                reads.list(
                                "/v1/vars",
                                (request, listing) -> new All(
                                        Namespaces.meansAll(request) ? Namespaces.ALL : Namespaces.of(request),
                                        request.sight(),
                                        listing))
                        .needs(Rules.FILTERED),
                reads.route("/v1/var/{path*}", request -> ONE.of(keyOf(request)))
                        .needs(onPath(READ)),
                Route.put("/v1/var/{path*}", routes::put).taking("cas").needs(onPath(WRITE)),
                Route.delete("/v1/var/{path*}", routes::delete).taking("cas").needs(onPath(DESTROY)));
    }

    private static Rule onPath(Capability capability) {
        return ask -> ask.may()
                .onVariable(Namespaces.ofBody(ask.request()), ask.request().path("path"), capability);
    }

    public static Query one(String namespace, String path) {
        return ONE.of(Variable.key(namespace, path));
    }

    public static Query startingWith(String namespace, String prefix, Permissions may) {
        return new All(namespace, may, new Listing(prefix, Filter.NONE, 0, null, false));
    }

    private static String keyOf(Request request) {
        return Variable.key(Namespaces.ofBody(request), request.path("path"));
    }

    private CompletionStage<Reply> put(Request request) {
        // Go clients send these with an empty value, which elsewhere means that nothing is asked.
        for (String operation : List.of("lock-acquire", "lock-renew", "lock-release")) {
            if (request.parameters().flag(operation)) {
                throw ApiException.badRequest("\"%s\" is not supported: variables have no locks".formatted(operation));
            }
        }
        Fields body = request.json();
        body.refuse("Lock", "variables have no locks");

        Variable variable = new Variable(Namespaces.ofBody(request), request.path("path"), body.textMap("Items"));
        check(variable);
        return Namespaces.existing(writes, request, variable.namespace())
                .thenCompose(exists -> write(request, variable));
    }

    private CompletionStage<Reply> write(Request request, Variable variable) {
        return attempt(
                request, new VariableCommand.Put(variable, request.parameters().number("cas")), outcome -> {
                    ClusterState state = writes.view();
                    Stamp stamp = state.stamp(Table.VARIABLE.row(variable.key()));
                    // The reply is of this write, even if another has followed it.
                    long index = outcome instanceof Outcome.Applied applied
                            ? applied.last()
                            : Math.min(stamp.modifyIndex(), outcome.reached());
                    return Reply.json(whole(state, variable).put("ModifyIndex", index));
                });
    }

    private static void check(Variable variable) {
        if (!PATH.matcher(variable.path()).matches()) {
            throw ApiException.badRequest("invalid path \"%s\": use up to 128 letters, digits and the signs - _ ~ /"
                    .formatted(variable.path()));
        }
        if (variable.items().isEmpty()) {
            throw ApiException.badRequest("a variable needs at least one entry in Items");
        }
        long size = variable.items().entrySet().stream()
                .mapToLong(item -> (item.getKey() + item.getValue()).getBytes(StandardCharsets.UTF_8).length)
                .sum();
        if (size > MOST_BYTES) {
            throw new ApiException(
                    413, "the variable's items have %d bytes, and the limit is %d".formatted(size, MOST_BYTES));
        }
    }

    private CompletionStage<Reply> delete(Request request) {
        VariableCommand command =
                new VariableCommand.Delete(keyOf(request), request.parameters().number("cas"));
        return attempt(request, command, outcome -> Reply.empty().withStatus(204));
    }

    /** A failed check-and-set is answered with the variable as it is, and its items if the caller may read them. */
    private CompletionStage<Reply> attempt(Request request, VariableCommand command, Function<Outcome, Reply> success) {
        return writes.attempt(request, command).thenCompose(outcome -> {
            if (!Writes.conflicts(outcome)) {
                return Writes.indexed(Writes.accepted(outcome).reached(), success.apply(outcome))
                        .now();
            }
            return writes.freshView(request).thenApply(state -> {
                Variable current = state.variables().get(command.key());
                Variable named = new Variable(Namespaces.ofBody(request), request.path("path"), TreePMap.empty());
                boolean readable = request.caller().permissions().onVariable(named.namespace(), named.path(), READ);
                ObjectNode json = current != null && readable ? whole(state, current) : metadata(state, named);
                return Writes.indexed(state.index(), Reply.json(json).withStatus(409));
            });
        });
    }

    private static ObjectNode metadata(ClusterState state, Variable variable) {
        return Stamps.indexesAndTimes(state.stamp(Table.VARIABLE.row(variable.key())))
                .put("Namespace", variable.namespace())
                .put("Path", variable.path());
    }

    private static ObjectNode whole(ClusterState state, Variable variable) {
        return metadata(state, variable).set("Items", Json.texts(variable.items()));
    }

    record All(String namespace, Permissions may, Listing listing) implements Query {
        private String keyPrefix() {
            return namespace.equals(Namespaces.ALL) ? "" : Variable.key(namespace, listing.prefix());
        }

        @Override
        public List<Scope> scopes() {
            return List.of(Table.VARIABLE.startingWith(keyPrefix()));
        }

        @Override
        public Answer answer(ClusterState state) {
            return listing.page(
                    Ranges.startingWith(state.variables(), keyPrefix()).values().stream()
                            .filter(variable -> variable.path().startsWith(listing.prefix())
                                    && may.onVariable(variable.namespace(), variable.path(), LIST)),
                    Listing.Layout.<Variable>of(
                            variable -> Listing.Position.of(variable.key()), variable -> metadata(state, variable)));
        }
    }
}
