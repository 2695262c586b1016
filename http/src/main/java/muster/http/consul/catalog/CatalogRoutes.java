package muster.http.consul.catalog;

import static muster.protocol.acl.Capability.READ;
import static muster.protocol.acl.Capability.WRITE;

import com.fasterxml.jackson.databind.node.BooleanNode;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import muster.http.acl.Rules;
import muster.http.consul.Conventions;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.json.Fields;
import muster.http.nomad.Writes;
import muster.http.query.Query;
import muster.protocol.acl.Realm;
import muster.protocol.catalog.CatalogCommand;

/** The routes under {@code /v1/catalog/} and {@code /v1/health/}. */
public final class CatalogRoutes {
    private static final Rule READS_SERVICE = Rules.on(Realm.SERVICE, "name", READ);
    private static final Rule READS_NODE = Rules.on(Realm.NODE, "name", READ);
    private static final Rule READS_CHECKS = Rules.onSome(Realm.NODE, READ).or(Rules.onSome(Realm.SERVICE, READ));

    private final Conventions conventions;
    private final Writes writes;

    private CatalogRoutes(Conventions conventions, Writes writes) {
        this.conventions = conventions;
        this.writes = writes;
    }

    public static List<Route> of(Conventions conventions, Writes writes) {
        return new CatalogRoutes(conventions, writes).all();
    }

    private List<Route> all() {
        return Stream.of(
                        List.of(
                                change("/v1/catalog/register", RegistrationJson::register),
                                change("/v1/catalog/deregister", RegistrationJson::deregister),
                                conventions
                                        .read(
                                                "/v1/catalog/nodes",
                                                request -> new CatalogQueries.Nodes(selection(request)))
                                        .needs(Rules.onSome(Realm.NODE, READ)),
                                conventions
                                        .read(
                                                "/v1/catalog/services",
                                                request -> new CatalogQueries.Services(selection(request)))
                                        .needs(Rules.onSome(Realm.SERVICE, READ))),
                        named(
                                "/v1/catalog/service",
                                "service name",
                                READS_SERVICE,
                                (request, name) ->
                                        new CatalogQueries.Instances(name, tags(request), selection(request))),
                        named(
                                "/v1/catalog/node",
                                "node name",
                                READS_NODE,
                                (request, name) -> new CatalogQueries.OneNode(name, false, selection(request))),
                        named(
                                "/v1/catalog/node-services",
                                "node name",
                                READS_NODE,
                                (request, name) -> new CatalogQueries.OneNode(name, true, selection(request))),
                        named(
                                "/v1/health/service",
                                "service name",
                                READS_SERVICE,
                                (request, name) -> new HealthQueries.Instances(
                                        name,
                                        tags(request),
                                        request.parameters().flag("passing"),
                                        selection(request))),
                        named(
                                "/v1/health/checks",
                                "service name",
                                READS_SERVICE,
                                (request, name) -> new HealthQueries.OfService(name, selection(request))),
                        named(
                                "/v1/health/node",
                                "node name",
                                READS_NODE,
                                (request, name) -> new HealthQueries.OfNode(name, selection(request))),
                        named(
                                "/v1/health/state",
                                "check state",
                                READS_CHECKS,
                                (request, name) -> new HealthQueries.InState(name, selection(request))))
                .flatMap(List::stream)
                .toList();
    }

    private List<Route> named(String path, String what, Rule rule, BiFunction<Request, String, Query> query) {
        return List.of(
                conventions
                        .read(path + "/{name*}", request -> query.apply(request, request.path("name")))
                        .needs(rule),
                Conventions.get(path, request -> {
                            throw ApiException.badRequest("Missing " + what);
                        })
                        .needs(Rules.FILTERED));
    }

    private Route change(String path, Function<Fields, CatalogCommand> read) {
        return Conventions.put(path, request -> {
                    Fields body = request.json();
                    conventions.requireOwnDatacenter(body.text("Datacenter"));
                    Conventions.requireDefaultTenancy(body);
                    return writes.submit(request, read.apply(body)).thenApply(outcome -> Reply.json(BooleanNode.TRUE));
                })
                .needs(Rules.onSome(Realm.NODE, WRITE)
                        .or(Rules.onSome(Realm.SERVICE, WRITE))
                        .and(ask -> CatalogRights.permit(
                                ask.may(), read.apply(ask.request().json()), ask.state())));
    }

    private Selection selection(Request request) {
        return Selection.of(request.parameters(), conventions.datacenter(), request.sight());
    }

    private static List<String> tags(Request request) {
        return request.parameters().all("tag").stream()
                .filter(tag -> !tag.isEmpty())
                .toList();
    }
}
