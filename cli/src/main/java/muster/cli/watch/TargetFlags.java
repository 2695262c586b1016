package muster.cli.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import muster.cli.api.Api;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import picocli.CommandLine.Option;

/** The parameters of a watch's type, and the read that they stand for. */
final class TargetFlags {
    static final String TYPES =
            "jobs, clients, job, deployments, allocations, key, keyprefix, services, nodes, service, checks or event.";
    private static final Set<String> ON_THE_HTTP_PORT = Set.of("jobs", "clients", "job", "deployments", "allocations");

    @Option(names = "-job", paramLabel = "JOB", description = "For job, deployments and allocations.")
    String job = "";

    @Option(
            names = "-node",
            paramLabel = "NODE",
            description = "For allocations: a node's id, the start of it, or its name.")
    String node = "";

    @Option(names = "-key", paramLabel = "KEY", description = "For key.")
    String key = "";

    @Option(names = "-prefix", paramLabel = "KEY", description = "For keyprefix; / is everything.")
    String prefix = "";

    @Option(names = "-service", paramLabel = "SERVICE", description = "For service and checks.")
    String service = "";

    @Option(names = "-tag", paramLabel = "TAG", description = "For service. Repeatable.")
    List<String> tags = new ArrayList<>();

    @Option(names = "-passingonly", description = "For service: only instances whose checks pass.")
    boolean passingOnly;

    @Option(names = "-state", paramLabel = "STATE", description = "For checks: passing, warning or critical.")
    String state = "";

    @Option(names = "-name", paramLabel = "NAME", description = "For event.")
    String name = "";

    @Option(names = "-filter", paramLabel = "EXPRESSION", description = "For services, nodes, service and checks.")
    String filter = "";

    static boolean isConsuls(String type) {
        return !ON_THE_HTTP_PORT.contains(type);
    }

    /** What was given, as a named watch has it. Each flag is its field's name in lower case. */
    ObjectNode given() {
        ObjectNode fields = Json.object();
        new TreeMap<>(Map.of(
                        "Job", job, "Node", node, "Key", key, "Prefix", prefix, "Service", service, "State", state,
                        "Name", name, "Filter", filter))
                .forEach((field, value) -> {
                    if (!value.isEmpty()) {
                        fields.put(field, value);
                    }
                });
        tags.forEach(tag -> fields.withArrayProperty("Tag").add(tag));
        return passingOnly ? fields.put("PassingOnly", true) : fields;
    }

    ObjectNode definition(String type, Api api) {
        check(type);
        ObjectNode definition = Json.object().put("Type", type).setAll(given());
        return node.isEmpty()
                ? definition
                : definition.put("Node", Lookup.node(api, node).id());
    }

    Route route(String type, Api api) {
        check(type);
        Route read = switch (type) {
            case "jobs" -> Route.of("jobs");
            case "clients" -> Route.of("nodes");
            case "job" -> Route.of("job", job);
            case "deployments", "allocations" ->
                (node.isEmpty() ? Route.of("job", job) : Lookup.node(api, node).route()).then(type);
            case "key" -> Route.of("kv", key.replaceFirst("^/+", ""));
            case "keyprefix" -> Route.of("kv", prefix.replaceFirst("^/+", "")).with("recurse", true);
            case "services", "nodes" -> Route.of("catalog", type);
            case "service" ->
                Route.of("health", "service", service).withEach("tag", tags).with("passing", passingOnly ? "true" : "");
            case "checks" ->
                service.isEmpty()
                        ? Route.of("health", "state", state.isEmpty() ? "any" : state)
                        : Route.of("health", "checks", service);
            default -> Route.of("event", "list").with("name", name);
        };
        return read.with("filter", filter);
    }

    private void check(String type) {
        List<String> allowed = switch (type) {
            case "jobs", "clients" -> List.of();
            case "job", "deployments" -> needing(type, job, "-job");
            case "allocations" -> needing(type, job + node, job.isEmpty() && !node.isEmpty() ? "-node" : "-job");
            case "key" -> needing(type, key, "-key");
            case "keyprefix" -> needing(type, prefix, "-prefix");
            case "services", "nodes" -> List.of("-filter");
            case "service" -> needing(type, service, "-service", "-tag", "-passingonly", "-filter");
            case "checks" -> List.of(service.isEmpty() ? "-state" : "-service", "-filter");
            case "event" -> List.of("-name");
            default -> throw new CommandFailure("\"%s\" is no type of watch: use %s".formatted(type, TYPES));
        };
        given().forEachEntry((field, value) -> {
            String flag = "-" + field.toLowerCase(Locale.ROOT);
            if (!allowed.contains(flag)) {
                throw new CommandFailure("%s does not go with -type %s and its other flags".formatted(flag, type));
            }
        });
    }

    /** The first of the flags is required. */
    private static List<String> needing(String type, String value, String... flags) {
        if (value.isEmpty()) {
            throw new CommandFailure("-type %s needs %s".formatted(type, flags[0]));
        }
        return List.of(flags);
    }
}
