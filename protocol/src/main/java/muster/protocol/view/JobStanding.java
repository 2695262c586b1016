package muster.protocol.view;

import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * What the view derives for the present incarnation of a job.
 *
 * @param liveAllocations how many are wanted and have not ended
 * @param considered whether an evaluation of it has ended
 */
public record JobStanding(
        JobStatus status,
        PSortedMap<String, GroupSummary> groups,
        ChildrenSummary children,
        int liveAllocations,
        boolean considered) {
    public static final JobStanding NEW =
            new JobStanding(JobStatus.PENDING, TreePMap.empty(), ChildrenSummary.NONE, 0, false);

    public GroupSummary group(String name) {
        return groups.getOrDefault(name, GroupSummary.EMPTY);
    }

    public JobStanding withStatus(JobStatus changed) {
        return new JobStanding(changed, groups, children, liveAllocations, considered);
    }

    public JobStanding withGroup(String name, GroupSummary summary) {
        return new JobStanding(status, groups.plus(name, summary), children, liveAllocations, considered);
    }

    public JobStanding withChildren(ChildrenSummary changed) {
        return new JobStanding(status, groups, changed, liveAllocations, considered);
    }

    public JobStanding addingLive(int count) {
        return new JobStanding(status, groups, children, liveAllocations + count, considered);
    }

    public JobStanding asConsidered() {
        return new JobStanding(status, groups, children, liveAllocations, true);
    }
}
