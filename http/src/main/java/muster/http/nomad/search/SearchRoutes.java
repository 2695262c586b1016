package muster.http.nomad.search;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.BiFunction;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Reads;
import muster.http.nomad.job.ScalingPolicies;
import muster.http.nomad.node.NodePools;
import muster.protocol.job.JobId;
import muster.protocol.row.Ranges;
import muster.protocol.spec.ConfigValue;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.variable.Variable;
import muster.protocol.view.ClusterState;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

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

    /** The keys of a driver's configuration that are searched, and what their matches are listed as. */
    private static final SortedMap<String, String> CONFIG_KINDS =
            TreePMap.from(Map.of("image", "images", "command", "commands", "class", "classes"));

    /** @param scope what leads to it, outermost first */
    private record Named(String kind, String name, List<String> scope) {}

    private SearchRoutes() {}

    public static List<Route> of(Reads reads) {
        return List.of(
                search(reads, "/v1/search", SearchRoutes::byPrefix),
                search(reads, "/v1/search/fuzzy", SearchRoutes::fuzzy));
    }

    private static Route search(Reads reads, String pattern, BiFunction<Request, ClusterState, ObjectNode> find) {
        return Route.put(
                pattern,
                request -> reads.view(request)
                        .thenApply(state -> reads.stamped(Reply.json(find.apply(request, state)), state.index(), "")));
    }

    private static List<String> contexts(Fields body) {
        String context = body.requiredText("Context");
        if (!context.equals("all") && !CONTEXTS.contains(context)) {
            throw ApiException.badRequest(
                    "Context \"%s\" is unknown: use all, %s".formatted(context, String.join(", ", CONTEXTS)));
        }
        return context.equals("all") ? CONTEXTS : List.of(context);
    }

    private static ObjectNode byPrefix(Request request, ClusterState state) {
        Fields body = request.json();
        ObjectNode json = Reads.envelope(state.index());
        for (String context : contexts(body)) {
            List<String> ids = idsStarting(state, Namespaces.of(request), context, body.text("Prefix"))
                    .limit(MOST_PREFIX_MATCHES + 1)
                    .toList();
            json.withObjectProperty("Matches")
                    .set(context, Json.textsOrNull(ids.subList(0, Math.min(ids.size(), MOST_PREFIX_MATCHES))));
            json.withObjectProperty("Truncations").put(context, ids.size() > MOST_PREFIX_MATCHES);
        }
        return json;
    }

    private static Stream<String> idsStarting(ClusterState state, String namespace, String context, String prefix) {
        return switch (context) {
            case "jobs" ->
                state.jobsStartingWith(new JobId(namespace, prefix).key())
                        .map(job -> job.id().id());
            case "allocs" -> keys(state.nodes().allocations(), prefix);
            case "evals" -> keys(state.jobs().evaluations(), prefix);
            case "deployment" -> keys(state.jobs().deployments(), prefix);
            case "nodes" -> keys(state.nodes().entities(), prefix);
            case "node_pools" -> keys(NodePools.all(state), prefix);
            case "namespaces" -> Stream.of(JobId.DEFAULT_NAMESPACE).filter(name -> name.startsWith(prefix));
            case "vars" ->
                Ranges.startingWith(state.variables(), Variable.key(namespace, prefix)).values().stream()
                        .map(Variable::path);
            case "scaling_policy" -> ScalingPolicies.idsIn(state, namespace).filter(id -> id.startsWith(prefix));
            default -> Stream.empty();
        };
    }

    private static <V> Stream<String> keys(PSortedMap<String, V> map, String prefix) {
        return Ranges.startingWith(map, prefix).keySet().stream();
    }

    private static ObjectNode fuzzy(Request request, ClusterState state) {
        Fields body = request.json();
        String text = body.text("Text").toLowerCase(Locale.ROOT);
        if (text.length() < SHORTEST_FUZZY_TEXT) {
            throw ApiException.badRequest("Text needs at least %d characters".formatted(SHORTEST_FUZZY_TEXT));
        }
        ObjectNode json = Reads.envelope(state.index());
        ObjectNode matches = json.putObject("Matches");
        ToIntFunction<Named> offset =
                named -> named.name().toLowerCase(Locale.ROOT).indexOf(text);
        for (String context : contexts(body)) {
            List<Named> found = names(state, Namespaces.of(request), context, text)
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

    /** What has no name is matched by the start of its identifier. */
    private static Stream<Named> names(ClusterState state, String namespace, String context, String text) {
        return switch (context) {
            case "jobs" ->
                state.jobsStartingWith(new JobId(namespace, "").key())
                        .flatMap(job -> namesIn(requireNonNull(job.current()).spec()));
            case "allocs" ->
                state.nodes().entities().values().stream()
                        .flatMap(node -> node.allocations().values().stream())
                        .map(allocation -> new Named(context, allocation.name(), List.of(namespace, allocation.id())));
            case "nodes" ->
                state.nodes().entities().values().stream()
                        .map(node -> new Named(context, node.info().name(), List.of(node.id())));
            case "vars" ->
                idsStarting(state, namespace, context, "")
                        .map(path -> new Named(context, path, List.of(namespace, path)));
            case "evals", "deployment", "scaling_policy" ->
                idsStarting(state, namespace, context, text).map(id -> new Named(context, id, List.of()));
            default -> idsStarting(state, namespace, context, "").map(name -> new Named(context, name, List.of()));
        };
    }

    private static Stream<Named> namesIn(JobSpec job) {
        List<String> inJob = List.of(job.namespace(), job.id());
        Stream.Builder<Named> names = Stream.<Named>builder().add(new Named("jobs", job.name(), inJob));
        for (GroupSpec group : job.groups()) {
            names.add(new Named("groups", group.name(), inJob));
            List<String> inGroup = List.of(job.namespace(), job.id(), group.name());
            group.services().forEach(service -> names.add(new Named("services", service.name(), inGroup)));
            for (TaskSpec task : group.tasks()) {
                names.add(new Named("tasks", task.name(), inGroup));
                List<String> inTask = List.of(job.namespace(), job.id(), group.name(), task.name());
                task.services().forEach(service -> names.add(new Named("services", service.name(), inTask)));
                CONFIG_KINDS.forEach((key, kind) -> {
                    if (task.config().get(key) instanceof ConfigValue.Text text) {
                        names.add(new Named(kind, text.value(), inTask));
                    }
                });
            }
        }
        return names.build();
    }
}
