package muster.protocol.job;

import java.util.Collection;
import muster.protocol.view.GroupSummary;

/** How many of a job's allocations ended in each way. One that failed and was replaced counts too. */
public record JobOutcome(int complete, int failed, int lost) {
    public static JobOutcome of(Collection<GroupSummary> groups) {
        return new JobOutcome(
                groups.stream().mapToInt(GroupSummary::complete).sum(),
                groups.stream().mapToInt(GroupSummary::failed).sum(),
                groups.stream().mapToInt(GroupSummary::lost).sum());
    }

    public String describe() {
        return "its allocations ended as %d complete, %d failed and %d lost".formatted(complete, failed, lost);
    }
}
