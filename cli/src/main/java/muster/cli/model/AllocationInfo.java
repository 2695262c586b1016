package muster.cli.model;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import org.jspecify.annotations.Nullable;

/** An allocation, as a list entry or whole; only the whole one has its job and resources. */
public record AllocationInfo(
        String id,
        String name,
        String evalId,
        String nodeId,
        String nodeName,
        String jobId,
        long jobVersion,
        @Nullable JobInfo job,
        String taskGroup,
        String desiredStatus,
        String desiredDescription,
        String clientStatus,
        String clientDescription,
        String deploymentId,
        @Nullable Health deploymentStatus,
        String nextAllocation,
        SortedMap<String, Task> taskStates,
        @Nullable Claim allocatedResources,
        long createIndex,
        long createTime,
        long modifyTime) {

    public record Health(@Nullable Boolean healthy, boolean canary) {}

    public record Task(
            String state, int restarts, String startedAt, String finishedAt, String lastRestart, List<Event> events) {}

    public record Event(long time, String type, String displayMessage, SortedMap<String, String> details) {}

    public record Claim(SortedMap<String, TaskClaim> tasks, SharedClaim shared) {}

    public record TaskClaim(Cpu cpu, Memory memory) {}

    public record Cpu(long cpuShares) {}

    public record Memory(long memoryMb) {}

    public record SharedClaim(long diskMb, List<Port> ports) {}

    public record Port(String label, int value, int to, String hostIp) {}

    public long version() {
        return job == null ? jobVersion : job.version();
    }

    /** Known from the claim before any task has a state. */
    public Set<String> taskNames() {
        return allocatedResources == null
                ? taskStates.keySet()
                : allocatedResources.tasks().keySet();
    }

    public boolean hasEnded() {
        return clientStatus.equals("complete") || clientStatus.equals("failed");
    }

    public boolean holdsResources() {
        return desiredStatus.equals("run") && (clientStatus.equals("pending") || clientStatus.equals("running"));
    }

    /** Newest first. */
    public static String table(List<AllocationInfo> allocations, Report report) {
        return Table.of(allocations.stream()
                        .sorted(Comparator.comparingLong(AllocationInfo::createTime)
                                .reversed())
                        .toList())
                .column("ID", each -> report.id(each.id))
                .columnIf(report.verbose(), "Eval ID", AllocationInfo::evalId)
                .column("Node ID", each -> report.id(each.nodeId))
                .columnIf(report.verbose(), "Node Name", AllocationInfo::nodeName)
                .columnIf(
                        allocations.stream()
                                        .map(AllocationInfo::jobId)
                                        .distinct()
                                        .count()
                                > 1,
                        "Job ID",
                        AllocationInfo::jobId)
                .column("Task Group", AllocationInfo::taskGroup)
                .column("Version", AllocationInfo::version)
                .column("Desired", AllocationInfo::desiredStatus)
                .column("Status", AllocationInfo::clientStatus)
                .column("Created", each -> report.age(each.createTime))
                .column("Modified", each -> report.age(each.modifyTime))
                .or("No allocations placed");
    }
}
