package muster.cli.model;

import java.util.List;
import java.util.SortedMap;
import java.util.function.ToLongFunction;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Words;
import org.jspecify.annotations.Nullable;

/** A client node, as a list entry or whole; only the whole one has attributes, resources and events. */
public record NodeInfo(
        String id,
        String name,
        String nodePool,
        String datacenter,
        String nodeClass,
        String address,
        String version,
        boolean drain,
        @Nullable Drain drainStrategy,
        @Nullable LastDrain lastDrain,
        String schedulingEligibility,
        String status,
        String statusDescription,
        SortedMap<String, Driver> drivers,
        SortedMap<String, String> attributes,
        SortedMap<String, String> meta,
        @Nullable Amounts nodeResources,
        @Nullable Amounts reservedResources,
        List<Event> events) {

    public record Drain(long deadline, String forceDeadline, boolean ignoreSystemJobs) {}

    public record LastDrain(String status, SortedMap<String, String> meta) {}

    public record Driver(boolean detected, boolean healthy) {}

    public record Amounts(AllocationInfo.Cpu cpu, AllocationInfo.Memory memory, Disk disk) {}

    public record Disk(long diskMb) {}

    public record Event(String timestamp, String subsystem, String message) {}

    /** What is left for allocations once the reservation is taken off. */
    public long offered(ToLongFunction<Amounts> resource) {
        long total = nodeResources == null ? 0 : resource.applyAsLong(nodeResources);
        return total - (reservedResources == null ? 0 : resource.applyAsLong(reservedResources));
    }

    public String describeDrain() {
        if (drainStrategy == null) {
            return String.valueOf(drain);
        }
        return "true; "
                + (drainStrategy.deadline == 0 ? "no deadline" : "deadline " + Words.time(drainStrategy.forceDeadline))
                + (drainStrategy.ignoreSystemJobs ? "; ignoring system jobs" : "");
    }

    public static Table.Columns<NodeInfo> columns(List<NodeInfo> nodes, Report report) {
        return Table.of(nodes)
                .column("ID", node -> report.id(node.id()))
                .column("Node Pool", NodeInfo::nodePool)
                .column("DC", NodeInfo::datacenter)
                .column("Name", NodeInfo::name)
                .column("Class", NodeInfo::nodeClass)
                .columnIf(report.verbose(), "Address", NodeInfo::address)
                .columnIf(report.verbose(), "Version", NodeInfo::version)
                .column("Drain", NodeInfo::drain)
                .column("Eligibility", NodeInfo::schedulingEligibility)
                .column("Status", NodeInfo::status);
    }
}
