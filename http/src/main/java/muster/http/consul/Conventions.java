package muster.http.consul;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import muster.http.edge.ApiException;
import muster.http.edge.Body;
import muster.http.edge.Parameters;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.http.nomad.Reads;
import muster.http.query.Answer;
import muster.http.query.Moments;
import muster.http.query.Query;
import muster.http.query.Result;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.ControlPlane;
import muster.protocol.text.Durations;
import muster.protocol.view.ClusterState;

/** What all of Consul's routes have in common: the forms of reads, their headers, and the parameters of every request. */
public final class Conventions {
    private static final int LONGEST_NAME = 512;

    private final ControlPlane control;
    private final Reads reads;

    public Conventions(ControlPlane control, Reads reads) {
        this.control = control;
        this.reads = reads;
    }

    /** As in Consul, a read passes over parameters that it does not know: libraries send many. */
    public static Route get(String pattern, Route.Handler handler) {
        return Route.get(pattern, handler).taking(Route.ANY_PARAMETER);
    }

    /** A read of what is not in the journal. */
    static Route live(String pattern, Route.Handler handler) {
        return get(pattern, handler).guardedBy(Moments::requirePresent);
    }

    /** Unlike Nomad, Consul takes no POST. */
    public static Route put(String pattern, Route.Handler handler) {
        return new Route(Set.of("PUT"), pattern, Set.of(), Route.Mode.POOLED, handler, null);
    }

    /** A switch counts by its presence, whatever its value. */
    public static boolean isOn(Parameters parameters, String name) {
        return !parameters.all(name).isEmpty();
    }

    public static ApiException unsupported(String feature) {
        return new ApiException(501, "Muster does not support " + feature);
    }

    /** Returns the name, if it is fit for a node, a service, a check or an event. */
    public static String name(String field, String name) {
        if (name.length() > LONGEST_NAME || name.chars().anyMatch(Character::isISOControl)) {
            throw ApiException.badRequest(
                    "%s must have at most %d characters, and no control character".formatted(field, LONGEST_NAME));
        }
        return name;
    }

    public Route read(String pattern, Function<Request, Query> query) {
        return get(pattern, request -> answer(request, query.apply(request), Reply::json));
    }

    /** Answers at once, blocking, streamed or from the past. What is absent is a 404 with an index and no body. */
    public CompletionStage<Reply> answer(Request request, Query query, Function<Body, Reply> found) {
        requireUnit(request.parameters());
        return reads.answer(request, query, new Wording(this, found));
    }

    /** A record, since equal wordings share a reply. */
    private record Wording(Conventions conventions, Function<Body, Reply> found) implements Function<Result, Reply> {
        @Override
        public Reply apply(Result result) {
            Answer answer = result.answer();
            Reply reply =
                    answer.found() ? found.apply(answer.body()) : Reply.empty().withStatus(404);
            return conventions.stamped(reply, result.index());
        }
    }

    public static Duration waitOf(Parameters parameters) {
        requireUnit(parameters);
        return Reads.waitOf(parameters);
    }

    private static void requireUnit(Parameters parameters) {
        if (parameters.has("wait") && Durations.parse(parameters.text("wait")).isEmpty()) {
            throw parameters.invalid("wait", "a duration such as 30s or 5m");
        }
    }

    public CompletableFuture<ClusterState> view(Request request) {
        return reads.view(request);
    }

    public Vantage vantage(Request request) {
        return Vantage.of(request, control);
    }

    public String datacenter() {
        return control.status().self().datacenter();
    }

    public Reply stamped(Reply reply, long index) {
        ClusterStatus status = control.status();
        return reply.with("X-Consul-Index", Long.toUnsignedString(index))
                .with("X-Consul-KnownLeader", Boolean.toString(status.leader() != null))
                .with("X-Consul-LastContact", Long.toString(status.lastContact().toMillis()));
    }

    /** Says why operations failed, by their positions. */
    public Reply failedTransaction(Map<Integer, String> failures, long index) {
        JsonNode errors = Json.array(
                failures.entrySet(),
                failure -> Json.object().put("OpIndex", failure.getKey()).put("What", failure.getValue()));
        return stamped(
                Reply.json(Json.object().putNull("Results").<JsonNode>set("Errors", errors))
                        .withStatus(409),
                Math.max(1, index));
    }

    /** The route, refusing requests that are meant for another datacenter, namespace, partition or peer. */
    Route addressed(Route route) {
        return route.taking("dc", "ns", "partition", "peer", "token", "pretty", "stale", "consistent", "index", "wait")
                .guardedBy(request -> {
                    Parameters parameters = request.parameters();
                    requireOwnDatacenter(parameters.text("dc"));
                    requireDefault(parameters.text("ns"), parameters.text("partition"));
                    requireDefault(request.header("X-Consul-Namespace"), request.header("X-Consul-Partition"));
                    if (parameters.has("peer") || parameters.has("sameness-group")) {
                        throw unsupported("cluster peering");
                    }
                });
    }

    /** All servers of a region share one catalog, so the datacenter of any of them names it. */
    public void requireOwnDatacenter(String name) {
        if (!name.isEmpty()
                && control.status().members().stream()
                        .noneMatch(member -> member.server().datacenter().equals(name))) {
            throw ApiException.badRequest(
                    "No path to datacenter \"%s\": dc must be \"%s\"".formatted(name, datacenter()));
        }
    }

    public static void requireDefaultTenancy(Fields object) {
        requireDefault(object.text("Namespace"), object.text("Partition"));
    }

    private static void requireDefault(String namespace, String partition) {
        if (!partition.isEmpty() && !partition.equals("default")) {
            throw unsupported("admin partitions");
        }
        if (!namespace.isEmpty() && !namespace.equals("default")) {
            throw unsupported("Consul namespaces");
        }
    }
}
