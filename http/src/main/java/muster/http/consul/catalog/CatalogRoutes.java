package muster.http.consul.catalog;

import com.fasterxml.jackson.databind.node.BooleanNode;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import muster.http.consul.Conventions;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.json.Fields;
import muster.http.nomad.Writes;
import muster.http.query.Query;
import muster.protocol.catalog.CatalogCommand;

/** The routes under {@code /v1/catalog/} and {@code /v1/health/}. */
public final class CatalogRoutes {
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
                                conventions.read(
                                        "/v1/catalog/nodes", request -> new CatalogQueries.Nodes(selection(request))),
                                conventions.read(
                                        "/v1/catalog/services",
                                        request -> new CatalogQueries.Services(selection(request)))),
                        named(
                                "/v1/catalog/service",
                                "service name",
                                (request, name) ->
                                        new CatalogQueries.Instances(name, tags(request), selection(request))),
                        named(
                                "/v1/catalog/node",
                                "node name",
                                (request, name) -> new CatalogQueries.OneNode(name, false, selection(request))),
                        named(
                                "/v1/catalog/node-services",
                                "node name",
                                (request, name) -> new CatalogQueries.OneNode(name, true, selection(request))),
                        named(
                                "/v1/health/service",
                                "service name",
                                (request, name) -> new HealthQueries.Instances(
                                        name,
                                        tags(request),
                                        request.parameters().flag("passing"),
                                        selection(request))),
                        named(
                                "/v1/health/checks",
                                "service name",
                                (request, name) -> new HealthQueries.OfService(name, selection(request))),
                        named(
                                "/v1/health/node",
                                "node name",
                                (request, name) -> new HealthQueries.OfNode(name, selection(request))),
                        named(
                                "/v1/health/state",
                                "check state",
                                (request, name) -> HealthQueries.InState.named(name, selection(request))))
                .flatMap(List::stream)
                .toList();
    }

    private List<Route> named(String path, String what, BiFunction<Request, String, Query> query) {
        return List.of(
                conventions.read(path + "/{name*}", request -> query.apply(request, request.path("name"))),
                Conventions.get(path, request -> {
                    throw ApiException.badRequest("Missing " + what);
                }));
    }

    private Route change(String path, Function<Fields, CatalogCommand> read) {
        return Conventions.put(path, request -> {
            Fields body = request.json();
            conventions.requireOwnDatacenter(body.text("Datacenter"));
            Conventions.requireDefaultTenancy(body);
            return writes.submit(request, read.apply(body)).thenApply(outcome -> Reply.json(BooleanNode.TRUE));
        });
    }

    private Selection selection(Request request) {
        return Selection.of(request.parameters(), conventions.datacenter());
    }

    private static List<String> tags(Request request) {
        return request.parameters().all("tag").stream()
                .filter(tag -> !tag.isEmpty())
                .toList();
    }
}
