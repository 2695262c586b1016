package muster.protocol.view;

/** How many of the jobs that a job launched are in each state. The dead stay counted after their collection. */
public record ChildrenSummary(int pending, int running, int dead) {
    public static final ChildrenSummary NONE = new ChildrenSummary(0, 0, 0);

    public ChildrenSummary adding(JobStatus status, int count) {
        return new ChildrenSummary(
                Math.max(0, pending + (status == JobStatus.PENDING ? count : 0)),
                Math.max(0, running + (status == JobStatus.RUNNING ? count : 0)),
                Math.max(0, dead + (status == JobStatus.DEAD ? count : 0)));
    }
}
