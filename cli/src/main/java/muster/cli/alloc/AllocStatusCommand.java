package muster.cli.alloc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import muster.cli.api.Api;
import muster.cli.api.ListFlags;
import muster.cli.api.Lookup;
import muster.cli.api.Route;
import muster.cli.api.StateCommand;
import muster.cli.model.AllocationInfo;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description = "Show an allocation, its tasks and their recent events.",
        footer = {
            "",
            "Examples:",
            "  muster alloc status 5b01",
            "  muster alloc status -filter 'ClientStatus == failed'"
        })
final class AllocStatusCommand extends StateCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "ALLOCATION",
            description = "An allocation's id, or its start. Without it, all are listed.")
    @Nullable
    String prefix;

    @Mixin
    ListFlags listing = new ListFlags();

    @Option(names = "-short", description = "Show one line for each task.")
    boolean brief;

    @Option(names = "-stats", description = "Also ask the node what the tasks use now.")
    boolean stats;

    @Override
    protected void show(Api api, Report report) {
        past.refuseWith(stats, "-stats");
        if (prefix == null) {
            if (stats) {
                throw new CommandFailure("-stats needs an allocation");
            }
            present(
                    api.get(listing.narrow(Route.of("allocations"))),
                    report,
                    all -> report.line(AllocationInfo.table(all.asList(AllocationInfo.class), report)));
            return;
        }
        listing.refuseForOne();
        Lookup.Found found = Lookup.byUuid(api, "allocation", prefix);
        present(found.api().get(found.route()), report, reply -> {
            AllocationInfo allocation = reply.as(AllocationInfo.class);
            describe(allocation, report);
            if (stats) {
                Route usage = new Target(found.id(), found.api(), allocation).onNode("stats");
                report.section(
                        "Resource Usage",
                        AllocStatsCommand.table(found.api().get(usage).as(AllocStatsCommand.Stats.class), allocation));
            }
        });
    }

    private void describe(AllocationInfo allocation, Report report) {
        report.line(fields(allocation, report));
        AllocationInfo.Claim claim = allocation.allocatedResources();
        if (claim != null && !claim.shared().ports().isEmpty()) {
            report.section("Allocation Addresses", addresses(claim.shared().ports()));
        }
        if (brief) {
            report.section(
                    "Tasks",
                    Table.of(allocation.taskStates().entrySet())
                            .column("Name", Map.Entry::getKey)
                            .column("State", task -> task.getValue().state())
                            .column("Restarts", task -> task.getValue().restarts())
                            .or("No task has started"));
            return;
        }
        allocation.taskStates().forEach((name, task) -> {
            report.section(
                    "Task \"%s\" is \"%s\"".formatted(name, task.state()),
                    taskFields(task, claim == null ? null : claim.tasks().get(name)));
            report.section("Recent Events:", events(task));
        });
    }

    private static Table fields(AllocationInfo allocation, Report report) {
        return Table.fields()
                .field("ID", allocation.id())
                .field("Eval ID", report.id(allocation.evalId()))
                .field("Name", allocation.name())
                .field("Node ID", report.id(allocation.nodeId()))
                .field("Node Name", allocation.nodeName())
                .field("Job ID", allocation.jobId())
                .field("Job Version", allocation.version())
                .field("Client Status", allocation.clientStatus())
                .field("Client Description", allocation.clientDescription())
                .field("Desired Status", allocation.desiredStatus())
                .field("Desired Description", allocation.desiredDescription())
                .field("Created", report.age(allocation.createTime()))
                .field("Modified", report.age(allocation.modifyTime()))
                .optionalField("Deployment ID", report.id(allocation.deploymentId()))
                .optionalField("Deployment Health", allocation.deploymentId().isEmpty() ? "" : health(allocation))
                .optionalField("Replacement Alloc ID", report.id(allocation.nextAllocation()));
    }

    private static String health(AllocationInfo allocation) {
        AllocationInfo.Health status = allocation.deploymentStatus();
        if (status == null || status.healthy() == null) {
            return "unset";
        }
        return (status.healthy() ? "healthy" : "unhealthy") + (status.canary() ? " (canary)" : "");
    }

    private static Table addresses(List<AllocationInfo.Port> ports) {
        return Table.of(ports)
                .column("Label", AllocationInfo.Port::label)
                .column(
                        "Address",
                        port -> port.hostIp() + ":" + port.value() + (port.to() > 0 ? " -> " + port.to() : ""))
                .table();
    }

    private static Table taskFields(AllocationInfo.Task task, AllocationInfo.@Nullable TaskClaim claim) {
        Table fields = Table.fields();
        if (claim != null) {
            fields.field("CPU", claim.cpu().cpuShares() + " MHz")
                    .field("Memory", Words.mebibytes(claim.memory().memoryMb()));
        }
        return fields.field("Started At", Words.time(task.startedAt()))
                .field("Finished At", Words.time(task.finishedAt()))
                .field("Total Restarts", task.restarts())
                .field("Last Restart", Words.time(task.lastRestart()));
    }

    private static String events(AllocationInfo.Task task) {
        List<AllocationInfo.Event> newestFirst = new ArrayList<>(task.events());
        Collections.reverse(newestFirst);
        return Table.of(newestFirst)
                .column("Time", event -> Words.time(event.time()))
                .column("Type", AllocationInfo.Event::type)
                .column("Description", AllocationInfo.Event::displayMessage)
                .or("No events");
    }
}
