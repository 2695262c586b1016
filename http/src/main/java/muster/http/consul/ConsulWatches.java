package muster.http.consul;

import static muster.protocol.acl.Capability.READ;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import muster.http.consul.catalog.CatalogQueries;
import muster.http.consul.catalog.HealthQueries;
import muster.http.consul.catalog.Selection;
import muster.http.consul.kv.KvQueries;
import muster.http.consul.kv.KvRoutes;
import muster.http.edge.ApiException;
import muster.http.filter.Filter;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.http.query.Answer;
import muster.http.query.Query;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.agent.CheckStatus;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.watch.WatchTarget;

/** Consul's seven types of watch: their definitions as JSON, and the queries that they stand for. */
public final class ConsulWatches {
    public static final List<String> TYPES =
            List.of("key", "keyprefix", "services", "nodes", "service", "checks", "event");
    public static final List<String> FIELDS =
            List.of("Key", "Prefix", "Service", "Tag", "PassingOnly", "State", "Event", "Filter");

    private static final int MOST_TAGS = 64;

    private ConsulWatches() {}

    /** The query whose {@link Answer#json()} is what {@code consul watch} gives its handler. */
    public static Query queryOf(WatchTarget.Discovery target, Vantage vantage, Permissions may) {
        return target instanceof WatchTarget.Filtered filtered
                ? queryOf(filtered.whole(), Filter.parse(filtered.filter()), vantage, may)
                : queryOf(target, Filter.NONE, vantage, may);
    }

    /** Throws an {@link ApiException} if the watch has a filter that its results could not be put through. */
    public static void requireAnswerable(WatchTarget.Discovery target) {
        queryOf(target, new Vantage("", ""), Permissions.NONE);
    }

    private static Query queryOf(WatchTarget.Discovery target, Filter filter, Vantage vantage, Permissions may) {
        Selection all = Selection.filtered(vantage.datacenter(), filter, may);
        if (target instanceof WatchTarget.Key key) {
            return new KvQueries.Bare(key.key());
        }
        if (target instanceof WatchTarget.KeyPrefix tree) {
            return new KvQueries.Tree(tree.prefix(), may);
        }
        if (target instanceof WatchTarget.AllServices) {
            return new CatalogQueries.Services(all);
        }
        if (target instanceof WatchTarget.AllNodes) {
            return new CatalogQueries.Nodes(all);
        }
        if (target instanceof WatchTarget.Service service) {
            return new HealthQueries.Instances(service.name(), service.tags(), service.passingOnly(), all);
        }
        if (target instanceof WatchTarget.Checks checks) {
            return checks.service().isEmpty()
                    ? new HealthQueries.InState(checks.state().isEmpty() ? "any" : checks.state(), all)
                    : new HealthQueries.OfService(checks.service(), all);
        }
        return new UserEventList(
                ((WatchTarget.Events) target).name(), CatalogNode.keyOf(vantage.node()), Filter.NONE, may);
    }

    /** Whether the route that gives the same result would answer. Its result still holds only what may be read. */
    public static boolean permits(Permissions may, WatchTarget.Discovery target) {
        if (target instanceof WatchTarget.Filtered filtered) {
            return permits(may, filtered.whole());
        }
        if (target instanceof WatchTarget.Key key) {
            return may.allows(Realm.KEY, key.key(), READ);
        }
        if (target instanceof WatchTarget.KeyPrefix tree) {
            return may.allowsSomeUnder(Realm.KEY, tree.prefix(), READ);
        }
        if (target instanceof WatchTarget.Service service) {
            return may.allows(Realm.SERVICE, service.name(), READ);
        }
        if (target instanceof WatchTarget.Checks checks) {
            return checks.service().isEmpty()
                    ? may.allowsSome(Realm.SERVICE, READ) || may.allowsSome(Realm.NODE, READ)
                    : may.allows(Realm.SERVICE, checks.service(), READ);
        }
        if (target instanceof WatchTarget.Events events) {
            return events.name().isEmpty()
                    ? may.allowsSome(Realm.EVENT, READ)
                    : may.allows(Realm.EVENT, events.name(), READ);
        }
        return may.allowsSome(target instanceof WatchTarget.AllNodes ? Realm.NODE : Realm.SERVICE, READ);
    }

    /**
     * Reads a definition whose type is one of {@link #TYPES}. Consul calls an event's name {@code name}, and so does the
     * answer of a GET the watch's, so {@code Event} wins if it is there.
     */
    public static WatchTarget.Discovery read(String type, Fields body) {
        WatchTarget.Discovery whole = unfiltered(type, body);
        if (body.text("Filter").isBlank() || !whole.takesFilter()) {
            return whole;
        }
        WatchTarget.Discovery filtered = new WatchTarget.Filtered(whole, body.text("Filter"));
        requireAnswerable(filtered);
        return filtered;
    }

    private static WatchTarget.Discovery unfiltered(String type, Fields body) {
        return switch (type) {
            case "key" -> new WatchTarget.Key(KvRoutes.checked("Key", body.requiredText("Key")));
            case "keyprefix" ->
                new WatchTarget.KeyPrefix(
                        KvRoutes.checked("Prefix", body.requiredText("Prefix")).replaceFirst("^/", ""));
            case "services" -> new WatchTarget.AllServices();
            case "nodes" -> new WatchTarget.AllNodes();
            case "service" ->
                new WatchTarget.Service(
                        Conventions.name("Service", body.requiredText("Service")),
                        tags(body),
                        body.flag("PassingOnly"));
            case "checks" -> checks(body);
            case "event" ->
                new WatchTarget.Events(
                        Conventions.name("Name", body.text(body.get("Event") != null ? "Event" : "Name")));
            default -> throw new IllegalArgumentException(type + " is no type of Consul's");
        };
    }

    private static List<String> tags(Fields body) {
        JsonNode given = body.get("Tag");
        List<String> tags = given != null && given.isTextual() ? List.of(given.textValue()) : body.texts("Tag");
        if (tags.size() > MOST_TAGS) {
            throw ApiException.badRequest("Tag lists more than %d tags".formatted(MOST_TAGS));
        }
        return tags.stream()
                .filter(tag -> !tag.isEmpty())
                .map(tag -> Conventions.name("Tag", tag))
                .toList();
    }

    private static WatchTarget.Checks checks(Fields body) {
        String service = Conventions.name("Service", body.text("Service"));
        String state = body.text("State");
        if (!service.isEmpty() && !state.isEmpty()) {
            throw ApiException.badRequest("a watch of checks takes Service or State, not both");
        }
        if (!state.isEmpty()
                && !state.equals("any")
                && CheckStatus.labelled(state).isEmpty()) {
            throw ApiException.badRequest("State must be any, passing, warning or critical");
        }
        return new WatchTarget.Checks(service, state);
    }

    public static ObjectNode describe(WatchTarget.Discovery target) {
        if (target instanceof WatchTarget.Filtered filtered) {
            return describe(filtered.whole()).put("Filter", filtered.filter());
        }
        ObjectNode json = Json.object();
        if (target instanceof WatchTarget.Key key) {
            return json.put("Type", "key").put("Key", key.key());
        }
        if (target instanceof WatchTarget.KeyPrefix tree) {
            return json.put("Type", "keyprefix").put("Prefix", tree.prefix().isEmpty() ? "/" : tree.prefix());
        }
        if (target instanceof WatchTarget.Service service) {
            return json.put("Type", "service")
                    .put("Service", service.name())
                    .put("PassingOnly", service.passingOnly())
                    .set("Tag", Json.array(service.tags(), TextNode::valueOf));
        }
        if (target instanceof WatchTarget.Checks checks) {
            return json.put("Type", "checks").put("Service", checks.service()).put("State", checks.state());
        }
        if (target instanceof WatchTarget.Events events) {
            return json.put("Type", "event").put("Event", events.name());
        }
        return json.put("Type", target instanceof WatchTarget.AllNodes ? "nodes" : "services");
    }
}
