package muster.cli.node;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.cli.api.Api;
import muster.cli.api.ListFlags;
import muster.cli.api.Lookup;
import muster.cli.api.Route;
import muster.cli.api.StateCommand;
import muster.cli.model.AllocationInfo;
import muster.cli.model.NodeInfo;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = "List client nodes, or show one with its resources and allocations.",
        footer = {"", "Examples:", "  muster node status", "  muster node status -verbose 4b1c"})
final class NodeStatusCommand extends StateCommand {
    @Mixin
    NodeChoice choice = new NodeChoice();

    @Option(names = "-short", description = "Leave out events and resources.")
    boolean brief;

    @Option(names = "-stats", description = "Also ask the node what its machine uses now.")
    boolean stats;

    @Option(names = "-quiet", description = "List only ids.")
    boolean quiet;

    @Option(names = "-allocs", description = "List how many allocations run on each node.")
    boolean allocs;

    @Option(names = "-os", description = "List each node's operating system.")
    boolean os;

    @Mixin
    ListFlags listing = new ListFlags();

    @Override
    protected void show(Api api, Report report) {
        past.refuseWith(stats, "-stats");
        if (!choice.isMade()) {
            if (stats) {
                throw new CommandFailure("-stats needs a node or -self");
            }
            Route all = listing.narrow(Route.of("nodes").with("os", os ? "true" : ""));
            present(api.get(all), report, nodes -> list(api, nodes.asList(NodeInfo.class), report));
            return;
        }
        listing.refuseForOne();
        Lookup.Found found = choice.find(api);
        present(api.get(found.route()), report, node -> {
            describe(
                    node.as(NodeInfo.class),
                    api.get(found.route().then("allocations")).asList(AllocationInfo.class),
                    report);
            if (stats) {
                report.section(
                        "Host Resource Utilization",
                        usage(api.get(Route.of("client", "stats").with("node_id", found.id()))
                                .json()));
            }
        });
    }

    private static Table usage(JsonNode host) {
        return Table.fields()
                .field(
                        "Uptime",
                        Words.span(Duration.ofSeconds(host.path("Uptime").asLong())))
                .field("CPU", host.path("CPUTicksConsumed").asLong() + " MHz")
                .field(
                        "Memory",
                        share(
                                host.at("/Memory/Used").asLong() >> 20,
                                host.at("/Memory/Total").asLong() >> 20))
                .field(
                        "Disk",
                        share(
                                host.at("/AllocDirStats/Used").asLong() >> 20,
                                host.at("/AllocDirStats/Size").asLong() >> 20));
    }

    private void list(Api api, List<NodeInfo> nodes, Report report) {
        if (quiet) {
            nodes.forEach(node -> report.line(node.id()));
            return;
        }
        Map<String, Long> running = allocs ? runningByNode(api) : Map.of();
        report.line(NodeInfo.columns(nodes, report)
                .columnIf(os, "OS", node -> node.attributes().getOrDefault("os.name", ""))
                .columnIf(allocs, "Running Allocs", node -> running.getOrDefault(node.id(), 0L))
                .or("No nodes registered"));
    }

    private static Map<String, Long> runningByNode(Api api) {
        Route running = Route.of("allocations").with("task_states", false).with("filter", "ClientStatus == running");
        return api.in("*").get(running).asList(AllocationInfo.class).stream()
                .collect(Collectors.groupingBy(AllocationInfo::nodeId, Collectors.counting()));
    }

    private void describe(NodeInfo node, List<AllocationInfo> allocations, Report report) {
        report.line(Table.fields()
                .field("ID", node.id())
                .field("Name", node.name())
                .field("Node Pool", node.nodePool())
                .field("Class", node.nodeClass())
                .field("DC", node.datacenter())
                .field("Drain", node.describeDrain())
                .optionalField(
                        "Drain Message",
                        node.lastDrain() == null ? "" : node.lastDrain().meta().getOrDefault("message", ""))
                .field("Eligibility", node.schedulingEligibility())
                .field("Status", node.status())
                .optionalField("Status Description", node.statusDescription())
                .field("Driver Status", drivers(node)));
        if (!brief) {
            report.section("Node Events", events(node));
            report.section("Allocated Resources", resources(node, allocations));
        }
        report.section("Allocations", AllocationInfo.table(allocations, report));
        if (report.verbose()) {
            report.section("Attributes", Table.fields(node.attributes()));
            report.section("Meta", Table.fields(node.meta()));
        }
    }

    private static String drivers(NodeInfo node) {
        return node.drivers().entrySet().stream()
                .filter(driver -> driver.getValue().detected())
                .map(driver -> driver.getKey() + (driver.getValue().healthy() ? "" : " (unhealthy)"))
                .collect(Collectors.joining(","));
    }

    private static String events(NodeInfo node) {
        return Table.of(node.events())
                .column("Time", event -> Words.time(event.timestamp()))
                .column("Subsystem", NodeInfo.Event::subsystem)
                .column("Message", NodeInfo.Event::message)
                .or("No events");
    }

    private static Table resources(NodeInfo node, List<AllocationInfo> allocations) {
        List<AllocationInfo.Claim> claims = allocations.stream()
                .filter(AllocationInfo::holdsResources)
                .flatMap(allocation -> Stream.ofNullable(allocation.allocatedResources()))
                .toList();
        List<AllocationInfo.TaskClaim> tasks = claims.stream()
                .flatMap(claim -> claim.tasks().values().stream())
                .toList();
        long cpu = tasks.stream().mapToLong(task -> task.cpu().cpuShares()).sum();
        long memory = tasks.stream().mapToLong(task -> task.memory().memoryMb()).sum();
        long disk = claims.stream().mapToLong(claim -> claim.shared().diskMb()).sum();
        return Table.of(List.of(node))
                .column(
                        "CPU",
                        its -> "%d/%d MHz"
                                .formatted(cpu, its.offered(has -> has.cpu().cpuShares())))
                .column(
                        "Memory",
                        its -> share(memory, its.offered(has -> has.memory().memoryMb())))
                .column("Disk", its -> share(disk, its.offered(has -> has.disk().diskMb())))
                .table();
    }

    private static String share(long usedMb, long offeredMb) {
        return Words.mebibytes(usedMb) + "/" + Words.mebibytes(offeredMb);
    }
}
