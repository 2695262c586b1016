package muster.http.consul.kv;

import static muster.protocol.acl.Capability.READ;
import static muster.protocol.acl.Capability.WRITE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muster.http.acl.Rules;
import muster.http.consul.Conventions;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.http.nomad.Writes;
import muster.http.query.Answer;
import muster.http.query.Query;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.control.ControlPlane;
import muster.protocol.entity.Ids;
import muster.protocol.kv.KvCommand;
import muster.protocol.kv.Session;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.text.Durations;
import muster.protocol.view.ClusterState;

/** The routes under {@code /v1/session/}. */
public final class SessionRoutes {
    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Duration SHORTEST_TTL = Duration.ofSeconds(10);
    private static final Duration LONGEST_TTL = Duration.ofHours(24);
    private static final Duration DEFAULT_LOCK_DELAY = Duration.ofSeconds(15);
    private static final Duration LONGEST_LOCK_DELAY = Duration.ofSeconds(60);
    /** A lock delay below this number is in seconds, and any other in nanoseconds. */
    private static final long SECONDS_BELOW = 1000;

    private static final int MOST_CHECKS = 64;

    private final ControlPlane control;
    private final Conventions conventions;
    private final Writes writes;

    private SessionRoutes(ControlPlane control, Conventions conventions, Writes writes) {
        this.control = control;
        this.conventions = conventions;
        this.writes = writes;
    }

    public static List<Route> of(ControlPlane control, Conventions conventions, Writes writes) {
        SessionRoutes routes = new SessionRoutes(control, conventions, writes);
        return List.of(
                Conventions.put("/v1/session/create", routes::create).needs(routes::mayCreate),
                Conventions.put("/v1/session/renew/{id}", routes::renew).needs(SessionRoutes::mayChange),
                Conventions.put("/v1/session/destroy/{id}", routes::destroy).needs(SessionRoutes::mayChange),
                conventions
                        .read("/v1/session/info/{id}", request -> new One(idOf(request), request.sight()))
                        .needs(Rules.onSome(Realm.SESSION, READ)),
                conventions
                        .read("/v1/session/node/{node*}", request -> new All(request.path("node"), request.sight()))
                        .needs(Rules.on(Realm.SESSION, "node", READ)),
                conventions
                        .read("/v1/session/list", request -> new All("", request.sight()))
                        .needs(Rules.onSome(Realm.SESSION, READ)));
    }

    private boolean mayCreate(Rule.Inquiry ask) {
        String node = ask.request().json().text("Node");
        return ask.may()
                .allows(
                        Realm.SESSION,
                        node.isEmpty() ? conventions.vantage(ask.request()).node() : node,
                        WRITE);
    }

    /** Whoever may write some sessions must be able to learn that one has ended. */
    private static boolean mayChange(Rule.Inquiry ask) {
        Session session = ask.state().kv().store().sessions().get(idOf(ask.request()));
        return session == null
                ? ask.may().allowsSome(Realm.SESSION, WRITE)
                : ask.may().allows(Realm.SESSION, session.node(), WRITE);
    }

    static String checkedId(String field, String id) {
        if (!ID.matcher(id).matches()) {
            throw ApiException.badRequest("invalid session: %s must be a session's ID".formatted(field));
        }
        return id.toLowerCase(Locale.ROOT);
    }

    private static String idOf(Request request) {
        return request.path("id").toLowerCase(Locale.ROOT);
    }

    private CompletionStage<Reply> create(Request request) {
        Session session = read(request.json(), conventions.vantage(request).node());
        return writes.freshView(request)
                .thenCompose(state -> {
                    String objection = state.catalog().objectionTo(session);
                    if (objection != null) {
                        throw ApiException.badRequest("cannot create the session: " + objection);
                    }
                    return writes.submit(request, new KvCommand.CreateSession(session));
                })
                .thenApply(outcome -> Reply.json(Json.object().put("ID", session.id())));
    }

    /** The read after the renewal takes the same way to the leader, so its answer shows that the leader has heard. */
    private CompletionStage<Reply> renew(Request request) {
        String id = idOf(request);
        return writes.freshView(request)
                .thenCompose(known -> {
                    control.renewSession(id);
                    return writes.freshView(request);
                })
                .thenApply(state -> {
                    Session session = state.kv().store().sessions().get(id);
                    if (session == null) {
                        throw ApiException.notFound("Session id '%s' not found".formatted(id));
                    }
                    return Reply.json(Json.array().add(KvJson.session(state, session)));
                });
    }

    private CompletionStage<Reply> destroy(Request request) {
        return writes.submit(request, new KvCommand.EndSession(idOf(request), "it was destroyed"))
                .thenApply(outcome -> Reply.json(BooleanNode.TRUE));
    }

    private Session read(Fields body, String ownNode) {
        body.allowOnly(
                "Name",
                "Node",
                "LockDelay",
                "Behavior",
                "TTL",
                "Checks",
                "NodeChecks",
                "ServiceChecks",
                "Datacenter",
                "Namespace",
                "Partition",
                "ID",
                "CreateIndex",
                "ModifyIndex");
        body.refuse("ID", "the server names a session");
        conventions.requireOwnDatacenter(body.text("Datacenter"));
        Conventions.requireDefaultTenancy(body);
        List<String> nodeChecks = body.get("Checks") == null && body.get("NodeChecks") == null
                ? List.of(CatalogNode.LIVENESS_CHECK)
                : Stream.concat(body.texts("Checks").stream(), body.texts("NodeChecks").stream())
                        .distinct()
                        .toList();
        List<String> serviceChecks = body.objects("ServiceChecks").stream()
                .map(check -> check.requiredText("ID"))
                .distinct()
                .toList();
        if (nodeChecks.size() + serviceChecks.size() > MOST_CHECKS) {
            throw ApiException.badRequest(
                    "Checks, NodeChecks and ServiceChecks list more than %d checks".formatted(MOST_CHECKS));
        }
        return new Session(
                Ids.random(),
                Conventions.name("Name", body.text("Name")),
                body.text("Node").isEmpty() ? ownNode : Conventions.name("Node", body.text("Node")),
                nodeChecks,
                serviceChecks,
                ttl(body),
                Conventions.name("TTL", body.text("TTL")),
                Collections.min(List.of(lockDelay(body), LONGEST_LOCK_DELAY)),
                behavior(body));
    }

    private static Duration ttl(Fields body) {
        String text = body.text("TTL");
        return text.isEmpty()
                ? Duration.ZERO
                : Durations.parse(text)
                        .filter(ttl ->
                                ttl.isZero() || (ttl.compareTo(SHORTEST_TTL) >= 0 && ttl.compareTo(LONGEST_TTL) <= 0))
                        .orElseThrow(() -> body.invalid("TTL", "a duration from 10s to 24h"));
    }

    private static Duration lockDelay(Fields body) {
        JsonNode given = body.get("LockDelay");
        if (given == null) {
            return DEFAULT_LOCK_DELAY;
        }
        Optional<Duration> delay = given.isTextual()
                ? Durations.parse(given.textValue())
                : Optional.of(body.number("LockDelay", 0))
                        .map(number -> number < SECONDS_BELOW ? Duration.ofSeconds(number) : Duration.ofNanos(number));
        return delay.filter(duration -> !duration.isNegative())
                .orElseThrow(() -> body.invalid("LockDelay", "a duration such as 15s"));
    }

    private static Session.Behavior behavior(Fields body) {
        return switch (body.text("Behavior")) {
            case "", "release" -> Session.Behavior.RELEASE;
            case "delete" -> Session.Behavior.DELETE;
            default -> throw body.invalid("Behavior", "release or delete");
        };
    }

    private record One(String id, Permissions may) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.SESSION.row(id));
        }

        @Override
        public Answer answer(ClusterState state) {
            return Answer.list(Stream.ofNullable(state.kv().store().sessions().get(id))
                    .filter(session -> may.allows(Realm.SESSION, session.node(), READ))
                    .map(session -> KvJson.session(state, session)));
        }
    }

    /** The sessions of one node, or of all if its name is empty. */
    private record All(String node, Permissions may) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.SESSION.all());
        }

        @Override
        public Answer answer(ClusterState state) {
            return Answer.list(state.kv().store().sessions().values().stream()
                    .filter(session -> node.isEmpty() || session.node().equalsIgnoreCase(node))
                    .filter(session -> may.allows(Realm.SESSION, session.node(), READ))
                    .map(session -> KvJson.session(state, session)));
        }
    }
}
