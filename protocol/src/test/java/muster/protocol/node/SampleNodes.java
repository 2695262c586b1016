package muster.protocol.node;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.Assignment;
import muster.protocol.allocation.Claim;
import muster.protocol.allocation.ClientReport;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.Desire;
import muster.protocol.allocation.Health;
import muster.protocol.allocation.Placement;
import muster.protocol.allocation.TaskState;
import muster.protocol.entity.Ids;
import muster.protocol.job.JobVersion;
import org.pcollections.TreePMap;

/** Nodes, allocations and reports for tests. */
public final class SampleNodes {
    public static final String SECRET = "node-secret";

    private SampleNodes() {}

    public static NodeInfo node(String name) {
        return node(name, 4000, 8192);
    }

    public static NodeInfo node(String name, long cpuMhz, long memoryMb) {
        return node(name, new Capacity(cpuMhz, memoryMb, 100_000));
    }

    public static NodeInfo node(String name, Capacity total) {
        return new NodeInfo(
                Ids.derivedFrom(name),
                name,
                "dc1",
                "",
                "default",
                "127.0.0.1:4646",
                TreePMap.from(Map.of("kernel.name", "linux", "driver.raw_exec", "1")),
                TreePMap.empty(),
                TreePMap.singleton("raw_exec", new DriverInfo(true, true, "Healthy")),
                total,
                Capacity.NONE,
                4,
                new NodeNetwork("lo", "127.0.0.1", 20_000, 32_000, List.of()),
                TreePMap.empty());
    }

    /** An allocation of the version's first group that claims 100 MHz and 256 MB. */
    public static Allocation allocation(String id, JobVersion version, String nodeId, int index) {
        return new Allocation(
                id,
                nodeId,
                version.spec().groups().get(0).name(),
                index,
                new Assignment(version.ref(), version.ref().incarnation(), null, false),
                new Placement(new Claim(new Capacity(100, 256, 300), List.of()), null, null, List.of(), List.of()),
                Desire.RUN,
                ClientReport.NONE);
    }

    public static AllocationCommand.Report report(
            Allocation allocation, ClientStatus status, Boolean healthy, Instant now) {
        Health health =
                healthy == null ? null : new Health(allocation.assignment().deploymentId(), healthy, now);
        boolean ended = status.isTerminal();
        TaskState task = new TaskState(
                ended ? TaskState.Phase.DEAD : TaskState.Phase.RUNNING,
                status == ClientStatus.FAILED,
                0,
                now,
                ended ? now : null,
                null,
                List.of());
        ClientReport report = new ClientReport(
                allocation.report().revision() + 1, status, "", TreePMap.singleton("main", task), health);
        return new AllocationCommand.Report(allocation.nodeId(), TreePMap.singleton(allocation.id(), report));
    }
}
