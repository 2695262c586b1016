package muster.http.consul;

import static muster.protocol.acl.Capability.WRITE;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.re2j.Pattern;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import muster.http.acl.Rules;
import muster.http.consul.kv.KvRoutes;
import muster.http.edge.ApiException;
import muster.http.edge.Parameters;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.filter.Filter;
import muster.http.json.Json;
import muster.http.nomad.Writes;
import muster.http.query.Queries;
import muster.http.query.Query;
import muster.http.query.Result;
import muster.protocol.acl.Realm;
import muster.protocol.agent.LocalService;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.catalog.ListedNode;
import muster.protocol.entity.Ids;
import muster.protocol.schema.Bytes;
import muster.protocol.text.BoundedRegex;
import muster.protocol.userevent.FireUserEvent;
import muster.protocol.userevent.UserEvent;
import muster.protocol.watch.WatchTarget;

/** Firing and listing user events. */
final class UserEventRoutes {
    static final int MOST_PAYLOAD_BYTES = 16 * 1024;

    private final Conventions conventions;
    private final Writes writes;
    private final Queries queries;
    /** By the answer's fingerprint, so that the thousands whom an event wakes do not each parse the list. */
    private final Cache<Long, Long> indexes =
            Caffeine.newBuilder().executor(Runnable::run).maximumSize(1024).build();

    private UserEventRoutes(Conventions conventions, Writes writes, Queries queries) {
        this.conventions = conventions;
        this.writes = writes;
        this.queries = queries;
    }

    static List<Route> of(Conventions conventions, Writes writes, Queries queries) {
        UserEventRoutes routes = new UserEventRoutes(conventions, writes, queries);
        return List.of(
                Conventions.put("/v1/event/fire", request -> {
                            throw ApiException.badRequest("Missing name: an event is fired at /v1/event/fire/NAME");
                        })
                        .needs(Rules.onSome(Realm.EVENT, WRITE)),
                Conventions.put("/v1/event/fire/{name*}", routes::fire)
                        .taking("node", "service", "tag", "relay-factor")
                        .needs(Rules.on(Realm.EVENT, "name", WRITE)),
                Conventions.get("/v1/event/list", routes::list)
                        .needs(ask -> ConsulWatches.permits(
                                ask.may(),
                                new WatchTarget.Events(
                                        ask.request().parameters().text("name")))));
    }

    private CompletionStage<Reply> fire(Request request) {
        Parameters parameters = request.parameters();
        String name = Conventions.name("an event's name", request.path("name"));
        if (request.body().size() > MOST_PAYLOAD_BYTES) {
            throw new ApiException(413, "an event's payload has at most %d bytes".formatted(MOST_PAYLOAD_BYTES));
        }
        if (parameters.has("tag") && !parameters.has("service")) {
            throw ApiException.badRequest("the tag filter needs a service filter");
        }
        Predicate<ListedNode> addressed = addressees(parameters);
        return writes.freshView(request).thenCompose(state -> {
            List<String> recipients = parameters.has("node") || parameters.has("service")
                    ? state.catalog().nodes().values().stream()
                            .filter(addressed)
                            .map(ListedNode::key)
                            .toList()
                    : null;
            UserEvent event = new UserEvent(
                    Ids.random(),
                    name,
                    Bytes.copyOf(request.body().toArrayUnsafe()),
                    parameters.text("node"),
                    parameters.text("service"),
                    parameters.text("tag"),
                    recipients);
            return writes.submit(request, new FireUserEvent(event))
                    .thenApply(outcome -> Reply.json(UserEventList.json(event, outcome.reached())));
        });
    }

    private static Predicate<ListedNode> addressees(Parameters parameters) {
        Predicate<String> name = matching(parameters, "node");
        Predicate<String> serviceName = matching(parameters, "service");
        Predicate<String> tag = matching(parameters, "tag");
        Predicate<LocalService> wanted = service -> serviceName.test(service.name())
                && (!parameters.has("tag") || service.tags().stream().anyMatch(tag));
        return node -> name.test(node.identity().name())
                && (!parameters.has("service")
                        || node.services().values().stream().anyMatch(wanted));
    }

    private static Predicate<String> matching(Parameters parameters, String name) {
        try {
            Pattern pattern = BoundedRegex.compile(parameters.text(name));
            return text -> pattern.matcher(text).find();
        } catch (IllegalArgumentException e) {
            throw ApiException.badRequest("invalid %s filter: %s".formatted(name, e.getMessage()));
        }
    }

    /** Consul's index for this list is a hash of the newest event, so a read waits for as long as it is equal. */
    private CompletionStage<Reply> list(Request request) {
        Parameters parameters = request.parameters();
        Query query = new UserEventList(
                parameters.text("name"),
                CatalogNode.keyOf(conventions.vantage(request).node()),
                Filter.parse(parameters.text("filter")),
                request.sight());
        if (request.wantsEventStream() || parameters.has("at")) {
            return conventions.answer(request, query, Reply::json);
        }
        long seen = parameters.has("index") ? KvRoutes.unsigned(parameters, "index") : 0;
        Duration wait = Conventions.waitOf(parameters);
        return conventions
                .view(request)
                .thenCompose(fresh -> queries.results().read(query))
                .thenCompose(current -> indexOf(current) == seen
                        ? queries.await(request, query, current.index(), wait)
                        : CompletableFuture.completedFuture(current))
                .thenApply(
                        result -> conventions.stamped(Reply.json(result.answer().body()), indexOf(result)));
    }

    /** Consul's clients work the same number out from an event's identifier, to find where they left off. */
    private long indexOf(Result result) {
        return indexes.get(result.fingerprint(), same -> newestIn(result));
    }

    private static long newestIn(Result result) {
        JsonNode events = Json.parse(result.answer().body().bytes());
        if (events.isEmpty()) {
            return 1;
        }
        UUID newest = UUID.fromString(events.get(events.size() - 1).get("ID").textValue());
        return newest.getMostSignificantBits() ^ newest.getLeastSignificantBits();
    }
}
