package muster.protocol.allocation;

import muster.protocol.job.JobId;
import muster.protocol.job.VersionRef;
import org.jspecify.annotations.Nullable;

/**
 * One copy of a job's group on one node.
 *
 * @param index the number in its name
 */
public record Allocation(
        String id,
        String nodeId,
        String group,
        int index,
        Assignment assignment,
        Placement placement,
        Desire desire,
        ClientReport report) {

    public VersionRef version() {
        return assignment.version();
    }

    public JobId job() {
        return version().job();
    }

    public String name() {
        return job().id() + "." + group + "[" + index + "]";
    }

    public Claim claim() {
        return placement.claim();
    }

    public ClientStatus clientStatus() {
        return report.status();
    }

    public @Nullable Health health() {
        return report.health();
    }

    /** Whether it is wanted and has not ended. Only a live allocation holds its claim. */
    public boolean isLive() {
        return desire.status() == DesiredStatus.RUN && !clientStatus().isTerminal();
    }

    Allocation with(Assignment changed) {
        return new Allocation(id, nodeId, group, index, changed, placement, desire, report);
    }

    Allocation with(Desire changed) {
        return new Allocation(id, nodeId, group, index, assignment, placement, changed, report);
    }

    Allocation with(ClientReport changed) {
        return new Allocation(id, nodeId, group, index, assignment, placement, desire, changed);
    }
}
