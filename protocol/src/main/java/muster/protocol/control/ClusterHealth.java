package muster.protocol.control;

import java.util.List;

/** Whether a region's servers and journal are as they should be. There is no quorum: any one healthy server can carry on. */
public record ClusterHealth(ClusterStatus status, List<ServerHealth> servers) {
    public boolean isHealthy() {
        return isServing() && servers.stream().allMatch(ServerHealth::isHealthy);
    }

    /** How many more servers may be lost. */
    public long failureTolerance() {
        return isServing()
                ? Math.max(0, servers.stream().filter(ServerHealth::isHealthy).count() - 1)
                : 0;
    }

    private boolean isServing() {
        return status.leader() != null && status.journalProblem() == null;
    }
}
