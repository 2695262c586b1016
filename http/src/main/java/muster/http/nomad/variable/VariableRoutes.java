package muster.http.nomad.variable;

import static muster.protocol.acl.Capability.DESTROY;
import static muster.protocol.acl.Capability.LIST;
import static muster.protocol.acl.Capability.READ;
import static muster.protocol.acl.Capability.WRITE;

import java.util.List;
import muster.http.acl.Rules;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.filter.Filter;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Reads;
import muster.http.nomad.Writes;
import muster.http.query.Answer;
import muster.http.query.Listing;
import muster.http.query.Lookup;
import muster.http.query.Query;
import muster.protocol.acl.Capability;
import muster.protocol.acl.Permissions;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.variable.Variable;
import muster.protocol.view.ClusterState;

/** Variables: small maps of secrets, with check-and-set and locks. */
public final class VariableRoutes {
    private static final Lookup<Variable> ONE = lookup(VariableJson.WITHOUT_LOCK_ID);
    private static final Lookup<Variable> ONE_WITH_LOCK_ID = lookup(VariableJson.WITH_LOCK_ID);

    private VariableRoutes() {}

    private static Lookup<Variable> lookup(VariableJson form) {
        return new Lookup<>(
                Table.VARIABLE, "variable", (state, key) -> state.variables().get(key), form::whole);
    }

    public static List<Route> of(Reads reads, Writes writes) {
        VariableWrites routes = new VariableWrites(writes);
        return List.of(
                reads.list(
                                "/v1/vars",
                                (request, listing) -> new All(
                                        Namespaces.meansAll(request) ? Namespaces.ALL : Namespaces.of(request),
                                        request.sight(),
                                        listing))
                        .needs(Rules.FILTERED),
                reads.route(
                                "/v1/var/{path*}",
                                request -> (request.sight().isManagement() ? ONE_WITH_LOCK_ID : ONE).of(keyOf(request)))
                        .needs(onPath(READ)),
                Route.put("/v1/var/{path*}", routes::put)
                        .taking("cas", VariableWrites.ACQUIRE, VariableWrites.RENEW, VariableWrites.RELEASE)
                        .needs(onPath(WRITE)),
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
            return listing.pageInOrder(
                    listing.onwardIn(state.variables(), keyPrefix())
                            .filter(variable -> variable.path().startsWith(listing.prefix())
                                    && may.onVariable(variable.namespace(), variable.path(), LIST)),
                    Listing.Layout.<Variable>of(
                            variable -> Listing.Position.of(variable.key()),
                            variable -> VariableJson.seenBy(may).metadata(state, variable)));
        }
    }
}
