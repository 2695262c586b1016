package muster.cli.node;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.cli.api.Api;
import muster.cli.api.Lookup;
import muster.cli.api.ReadCommand;
import muster.cli.api.Route;
import muster.cli.model.AllocationInfo;
import muster.cli.model.NodeInfo;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description = "List client nodes, or show one with its resources and allocations.",
        footer = {"", "Examples:", "  muster node status", "  muster node status -verbose 4b1c"})
final class NodeStatusCommand extends ReadCommand {
    @Parameters(arity = "0..1", paramLabel = "NODE", description = "A node's id, or its start.")
    @Nullable
    String prefix;

    @Option(names = "-self", description = "Show the node of the agent that is asked.")
    boolean self;

    @Option(names = "-short", description = "Leave out events and resources.")
    boolean brief;

    @Option(names = "-quiet", description = "List only ids.")
    boolean quiet;

    @Override
    protected void show(Api api, Report report) {
        String wanted = self ? ownNode(api) : prefix;
        if (wanted == null) {
            present(api.get(Route.of("nodes")), report, nodes -> list(nodes.asList(NodeInfo.class), report));
            return;
        }
        Route route = Lookup.byUuid(api, "node", wanted).route();
        present(
                api.get(route),
                report,
                node -> describe(
                        node.as(NodeInfo.class),
                        api.get(route.then("allocations")).asList(AllocationInfo.class),
                        report));
    }

    /** An agent that is also a server describes only the server, whose name its node shares. */
    private static String ownNode(Api api) {
        JsonNode agent = api.get(Route.of("agent", "self")).json();
        return Optional.of(agent.at("/stats/client/node_id").asText(""))
                .filter(id -> !id.isEmpty())
                .or(() -> api.get(Route.of("nodes")).asList(NodeInfo.class).stream()
                        .filter(node ->
                                node.name().equals(agent.at("/config/NodeName").asText()))
                        .max(Comparator.comparing(node -> node.status().equals("ready")))
                        .map(NodeInfo::id))
                .orElseThrow(() -> new CommandFailure("this agent is not a client, so -self names no node"));
    }

    private void list(List<NodeInfo> nodes, Report report) {
        if (quiet) {
            nodes.forEach(node -> report.line(node.id()));
            return;
        }
        report.line(NodeInfo.table(nodes, report));
    }

    private void describe(NodeInfo node, List<AllocationInfo> allocations, Report report) {
        report.line(Table.fields()
                .field("ID", node.id())
                .field("Name", node.name())
                .field("Node Pool", node.nodePool())
                .field("Class", node.nodeClass())
                .field("DC", node.datacenter())
                .field("Drain", node.drain())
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
