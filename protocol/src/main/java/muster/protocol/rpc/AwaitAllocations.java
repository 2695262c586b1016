package muster.protocol.rpc;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.job.JobVersion;
import muster.protocol.job.VersionRef;
import muster.protocol.node.Node;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;

/**
 * Asks for the node's allocations. The server answers once it has news, or after {@code maxWait} with none. A node that
 * it does not know is a 404.
 *
 * @param afterIndex the index of the last answer that the client applied, or 0 for everything
 * @param knownVersions the {@link VersionRef#key keys} of the job versions that the client holds
 */
public record AwaitAllocations(long afterIndex, List<String> knownVersions, Duration maxWait) {

    /**
     * What the node is to run.
     *
     * @param index the index of the whole view that was read, so that answers of different servers compare
     * @param changed the allocations placed, or told something new, after {@code afterIndex}
     * @param versions what the live ones among them run, unless the client holds it; without source text
     * @param ids all the node's allocations; the client removes any other
     * @param heldBack those that must not start yet, since what they replace is still running somewhere
     */
    public record Answer(
            long index, List<Allocation> changed, List<JobVersion> versions, List<String> ids, List<String> heldBack) {}

    public Answer answer(Node node, ClusterState view) {
        Collection<Allocation> onNode = node.allocations().values();
        List<Allocation> changed = onNode.stream()
                .filter(allocation -> view.indexOf(Table.ALLOCATION_ORDER.row(allocation.id())) > afterIndex)
                .toList();
        Set<String> sent = new HashSet<>(knownVersions);
        List<JobVersion> versions = new ArrayList<>();
        for (Allocation allocation : changed) {
            JobVersion version = view.version(allocation.version());
            if (version != null && allocation.isLive() && sent.add(version.ref().key())) {
                versions.add(withoutSource(version));
            }
        }
        return new Answer(
                view.index(),
                changed,
                versions,
                onNode.stream().map(Allocation::id).toList(),
                onNode.stream()
                        .filter(allocation -> isHeldBack(allocation, view))
                        .map(Allocation::id)
                        .toList());
    }

    private static boolean isHeldBack(Allocation allocation, ClusterState view) {
        String previousId = allocation.placement().previous();
        if (previousId == null || !allocation.isLive() || allocation.clientStatus() != ClientStatus.PENDING) {
            return false;
        }
        Allocation previous = view.allocation(previousId);
        return previous != null
                && !previous.isLive()
                && (previous.clientStatus() == ClientStatus.RUNNING || previous.clientStatus() == ClientStatus.PENDING);
    }

    private static JobVersion withoutSource(JobVersion full) {
        return new JobVersion(
                full.ref(), full.spec(), full.submitTime(), full.stopped(), full.stable(), null, null, full.lineage());
    }
}
