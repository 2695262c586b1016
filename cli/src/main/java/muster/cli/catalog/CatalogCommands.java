package muster.cli.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import muster.cli.api.Api;
import muster.cli.api.ConsulCommand;
import muster.cli.api.ConsulStateCommand;
import muster.cli.api.FormatFlags;
import muster.cli.api.Json;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "catalog",
        description = "List the catalog's nodes, services and checks.",
        subcommands = {
            CatalogCommands.Checks.class,
            CatalogCommands.Datacenters.class,
            CatalogCommands.Nodes.class,
            CatalogCommands.Service.class,
            CatalogCommands.Services.class
        })
public final class CatalogCommands {
    private static final List<String> BEST_FIRST = List.of("passing", "warning", "critical");

    record NodeEntry(
            String node,
            String id,
            String address,
            String datacenter,
            SortedMap<String, String> taggedAddresses,
            SortedMap<String, String> meta) {}

    record ServiceEntry(String id, String service, List<String> tags, String address, int port) {}

    record CheckEntry(String node, String checkId, String serviceName, String status, String output) {}

    record Instance(NodeEntry node, ServiceEntry service, List<CheckEntry> checks) {
        String health() {
            return checks.stream()
                    .map(CheckEntry::status)
                    .max(Comparator.comparingInt(BEST_FIRST::indexOf))
                    .orElse("passing");
        }
    }

    /** The flags that choose among nodes. */
    static final class Narrowing {
        @Option(
                names = "-node-meta",
                paramLabel = "KEY=VALUE",
                description = "Only on nodes with this metadata. Repeatable.")
        Map<String, String> nodeMeta = new TreeMap<>();

        @Option(names = "-filter", paramLabel = "EXPRESSION", description = "Only what matches.")
        String filter = "";

        Route narrow(Route route) {
            return route.with("filter", filter)
                    .withEach(
                            "node-meta",
                            nodeMeta.entrySet().stream()
                                    .map(pair -> pair.getKey() + ":" + pair.getValue())
                                    .toList());
        }
    }

    @Command(
            name = "datacenters",
            description = "List the datacenters.",
            footer = {"", "Example:", "  muster catalog datacenters"})
    static final class Datacenters extends ConsulCommand {
        @Mixin
        FormatFlags format = new FormatFlags();

        @Override
        protected void run(Api api, Terminal terminal) {
            Report report = format.report(terminal, false);
            format.present(
                    api.get(Route.of("catalog", "datacenters")),
                    report,
                    reply -> reply.asList(String.class).forEach(report::line));
        }
    }

    @Command(
            name = "nodes",
            description = "List the catalog's nodes.",
            footer = {"", "Example:", "  muster catalog nodes -service web"})
    static final class Nodes extends ConsulStateCommand {
        @Option(names = "-service", paramLabel = "NAME", description = "Only those that offer this service.")
        String service = "";

        @Option(names = "-detailed", description = "Also show whole ids, further addresses and metadata.")
        boolean detailed;

        @Mixin
        Narrowing narrowing = new Narrowing();

        @Override
        protected void show(Api api, Report report) {
            Route route = service.isEmpty() ? Route.of("catalog", "nodes") : Route.of("catalog", "service", service);
            format.present(
                    api.get(narrowing.narrow(route)),
                    report,
                    reply -> report.line(Table.of(reply.json()
                                    .valueStream()
                                    .map(Nodes::nodeOf)
                                    .distinct()
                                    .toList())
                            .column("Node", NodeEntry::node)
                            .column("ID", node -> detailed ? node.id() : report.id(node.id()))
                            .column("Address", NodeEntry::address)
                            .column("DC", NodeEntry::datacenter)
                            .columnIf(detailed, "TaggedAddresses", node -> pairs(node.taggedAddresses()))
                            .columnIf(detailed, "Meta", node -> pairs(node.meta()))
                            .or("No nodes match")));
        }

        /** The entry of a service gives its node's metadata another name. */
        private static NodeEntry nodeOf(JsonNode entry) {
            return Json.read(
                    entry instanceof ObjectNode object && object.has("NodeMeta")
                            ? object.deepCopy().set("Meta", object.get("NodeMeta"))
                            : entry,
                    NodeEntry.class);
        }

        private static String pairs(SortedMap<String, String> map) {
            return map.entrySet().stream().map(Object::toString).collect(Collectors.joining(", "));
        }
    }

    @Command(
            name = "services",
            description = "List the names of services.",
            footer = {"", "Example:", "  muster catalog services -tags"})
    static final class Services extends ConsulStateCommand {
        @Option(names = "-node", paramLabel = "NAME", description = "Only those on this node.")
        String node = "";

        @Option(names = "-tags", description = "Also list each one's tags.")
        boolean tags;

        @Mixin
        Narrowing narrowing = new Narrowing();

        @Override
        protected void show(Api api, Report report) {
            SortedMap<String, SortedSet<String>> services = new TreeMap<>();
            BiConsumer<String, JsonNode> add = (name, its) ->
                    services.computeIfAbsent(name, first -> new TreeSet<>()).addAll(Json.readList(its, String.class));
            if (node.isEmpty()) {
                api.get(narrowing.narrow(Route.of("catalog", "services")))
                        .json()
                        .forEachEntry(add);
            } else {
                JsonNode found = api.get(narrowing.narrow(Route.of("catalog", "node", node)))
                        .json();
                if (!found.isObject()) {
                    throw new CommandFailure("the catalog has no node \"%s\"".formatted(node));
                }
                found.path("Services")
                        .forEach(each -> add.accept(each.path("Service").asText(), each.path("Tags")));
            }
            if (format.wantsJson()) {
                report.json(Json.tree(services));
                return;
            }
            int width =
                    services.keySet().stream().mapToInt(String::length).max().orElse(0);
            services.forEach((name, its) -> report.line(Words.printable(
                    tags && !its.isEmpty()
                            ? name + " ".repeat(width - name.length() + 2) + String.join(",", its)
                            : name)));
        }
    }

    @Command(
            name = "service",
            description = "List a service's instances, with their addresses and health.",
            footer = {"", "Example:", "  muster catalog service -passing web"})
    static final class Service extends ConsulStateCommand {
        @Parameters(paramLabel = "SERVICE", description = "The service's name.")
        String name = "";

        @Option(names = "-passing", description = "Only those whose checks all pass.")
        boolean passing;

        @Option(names = "-tag", paramLabel = "TAG", description = "Only those with this tag. Repeatable.")
        List<String> tags = new ArrayList<>();

        @Mixin
        Narrowing narrowing = new Narrowing();

        @Override
        protected void show(Api api, Report report) {
            Route route = Route.of("health", "service", name)
                    .with("passing", passing ? "true" : "")
                    .withEach("tag", tags);
            format.present(
                    api.get(narrowing.narrow(route)),
                    report,
                    reply -> report.line(Table.of(reply.asList(Instance.class))
                            .column("Node", each -> each.node().node())
                            .column(
                                    "Address",
                                    each -> Words.endpoint(
                                            each.service().address().isEmpty()
                                                    ? each.node().address()
                                                    : each.service().address(),
                                            each.service().port()))
                            .column("Health", Instance::health)
                            .column(
                                    "Tags",
                                    each -> String.join(",", each.service().tags()))
                            .column("ID", each -> each.service().id())
                            .or("No instances")));
        }
    }

    @Command(
            name = "checks",
            description = "List health checks, with what each said when it last changed.",
            footer = {"", "Example:", "  muster catalog checks -state critical"})
    static final class Checks extends ConsulStateCommand {
        @Option(names = "-state", paramLabel = "STATE", description = "Only passing, warning or critical ones.")
        String state = "any";

        @Mixin
        Narrowing narrowing = new Narrowing();

        @Override
        protected void show(Api api, Report report) {
            format.present(
                    api.get(narrowing.narrow(Route.of("health", "state", state))),
                    report,
                    reply -> report.line(Table.of(reply.asList(CheckEntry.class))
                            .column("Node", CheckEntry::node)
                            .column("Service", CheckEntry::serviceName)
                            .column("Check", CheckEntry::checkId)
                            .column("Status", CheckEntry::status)
                            .column(
                                    "Output",
                                    check -> check.output().lines().findFirst().orElse(""))
                            .or("No checks")));
        }
    }
}
