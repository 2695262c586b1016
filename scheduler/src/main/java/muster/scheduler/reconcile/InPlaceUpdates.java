package muster.scheduler.reconcile;

import java.util.HashMap;
import java.util.Map;
import muster.protocol.allocation.Allocation;
import muster.protocol.job.VersionRef;
import muster.protocol.node.NodeInfo;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.scheduler.match.Census;
import muster.scheduler.match.Distinctness;
import muster.scheduler.match.NodeFilter;

/** Decides which of a group's outdated allocations can take the wanted version where they run. */
final class InPlaceUpdates {
    private final Situation situation;
    private final GroupSpec group;
    private final Footprint wanted;
    private final NodeFilter filter;
    private final Census upToDate;
    private final Distinctness distinctness;
    private final Map<VersionRef, Boolean> sameFootprint = new HashMap<>();

    /** @param upToDate the job's allocations that have the wanted version, or were already promised it */
    InPlaceUpdates(Situation situation, JobSpec job, GroupSpec group, Census upToDate) {
        this.situation = situation;
        this.group = group;
        this.upToDate = upToDate;
        wanted = Footprint.of(job, group);
        filter = new NodeFilter(job, group);
        distinctness = new Distinctness(job, group, upToDate);
    }

    /** Ask once for each allocation: one that is admitted counts against the next under the distinct constraints. */
    boolean admit(Allocation allocation) {
        boolean same = sameFootprint.computeIfAbsent(
                allocation.version(),
                version -> wanted.equals(
                        Footprint.of(situation.state().versionOf(allocation).spec(), situation.groupOf(allocation))));
        if (!same) {
            return false;
        }
        NodeInfo node = situation.nodeOf(allocation).info();
        if (!filter.admits(node) || distinctness.objection(node) != null) {
            return false;
        }
        upToDate.add(group.name(), node, 1);
        return true;
    }
}
