package muster.protocol.view;

import muster.protocol.allocation.ClientStatus;

/** How many of a group's allocations are in each state. The counts of those that ended outlast their collection. */
public record GroupSummary(int queued, int starting, int running, int complete, int failed, int lost, int unknown) {
    public static final GroupSummary EMPTY = new GroupSummary(0, 0, 0, 0, 0, 0, 0);

    public GroupSummary withQueued(int count) {
        return new GroupSummary(count, starting, running, complete, failed, lost, unknown);
    }

    public GroupSummary adding(ClientStatus status, int count) {
        return new GroupSummary(
                queued,
                starting + (status == ClientStatus.PENDING ? count : 0),
                running + (status == ClientStatus.RUNNING ? count : 0),
                complete + (status == ClientStatus.COMPLETE ? count : 0),
                failed + (status == ClientStatus.FAILED ? count : 0),
                lost + (status == ClientStatus.LOST ? count : 0),
                unknown + (status == ClientStatus.UNKNOWN ? count : 0));
    }
}
