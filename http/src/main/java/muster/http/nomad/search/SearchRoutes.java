package muster.http.nomad.search;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.ToIntFunction;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.http.nomad.Reads;
import muster.protocol.view.ClusterState;

/** Finds things of any kind: by the start of their identifiers, or by any part of their names. */
public final class SearchRoutes {
    private static final int MOST_PREFIX_MATCHES = 20;
    private static final int MOST_FUZZY_MATCHES = 100;
    private static final int SHORTEST_FUZZY_TEXT = 2;
    /** The last three are kinds that Nomad has and Muster has none of. */
    private static final List<String> CONTEXTS = List.of(
            "jobs",
            "allocs",
            "evals",
            "deployment",
            "nodes",
            "node_pools",
            "namespaces",
            "vars",
            "scaling_policy",
            "plugins",
            "volumes",
            "host_volumes");

    private SearchRoutes() {}

    public static List<Route> of(Reads reads) {
        return List.of(
                search(reads, "/v1/search", SearchRoutes::byPrefix),
                search(reads, "/v1/search/fuzzy", SearchRoutes::fuzzy));
    }

    private static Route search(Reads reads, String pattern, BiFunction<Request, ClusterState, ObjectNode> find) {
        return Route.put(
                        pattern,
                        request -> reads.state(request, "at")
                                .thenApply(state ->
                                        reads.stamped(Reply.json(find.apply(request, state)), state.index(), "")))
                .taking("at")
                .needs(ask -> !contexts(ask.request().json(), Searchable.of(ask.request(), ask.may(), ask.state()))
                        .isEmpty());
    }

    private static List<String> contexts(Fields body, Searchable searchable) {
        String context = body.requiredText("Context");
        if (!context.equals("all") && !CONTEXTS.contains(context)) {
            throw ApiException.badRequest(
                    "Context \"%s\" is unknown: use all, %s".formatted(context, String.join(", ", CONTEXTS)));
        }
        return (context.equals("all") ? CONTEXTS : List.of(context))
                .stream().filter(searchable::covers).toList();
    }

    private static ObjectNode byPrefix(Request request, ClusterState state) {
        Fields body = request.json();
        ObjectNode json = Reads.envelope(state.index());
        Searchable searchable = Searchable.of(request, request.sight(), state);
        for (String context : contexts(body, searchable)) {
            List<String> ids = searchable
                    .idsStarting(context, body.text("Prefix"))
                    .limit(MOST_PREFIX_MATCHES + 1)
                    .toList();
            json.withObjectProperty("Matches")
                    .set(context, Json.textsOrNull(ids.subList(0, Math.min(ids.size(), MOST_PREFIX_MATCHES))));
            json.withObjectProperty("Truncations").put(context, ids.size() > MOST_PREFIX_MATCHES);
        }
        return json;
    }

    private static ObjectNode fuzzy(Request request, ClusterState state) {
        Fields body = request.json();
        String text = body.text("Text").toLowerCase(Locale.ROOT);
        if (text.length() < SHORTEST_FUZZY_TEXT) {
            throw ApiException.badRequest("Text needs at least %d characters".formatted(SHORTEST_FUZZY_TEXT));
        }
        ObjectNode json = Reads.envelope(state.index());
        ObjectNode matches = json.putObject("Matches");
        ToIntFunction<Searchable.Named> offset =
                named -> named.name().toLowerCase(Locale.ROOT).indexOf(text);
        Searchable searchable = Searchable.of(request, request.sight(), state);
        for (String context : contexts(body, searchable)) {
            List<Searchable.Named> found = searchable
                    .names(context, text)
                    .filter(named -> offset.applyAsInt(named) >= 0)
                    .limit(MOST_FUZZY_MATCHES + 1)
                    .sorted(Comparator.comparingInt(offset)
                            .thenComparingInt(named -> named.name().length()))
                    .toList();
            found.stream()
                    .limit(MOST_FUZZY_MATCHES)
                    .forEach(named -> matches.withArrayProperty(named.kind())
                            .addObject()
                            .put("ID", named.name())
                            .set("Scope", Json.textsOrNull(named.scope())));
            json.withObjectProperty("Truncations").put(context, found.size() > MOST_FUZZY_MATCHES);
        }
        return json;
    }
}
