package muster.scheduler.reconcile;

import muster.protocol.deployment.DeploymentStatus;
import org.jspecify.annotations.Nullable;

/**
 * How far a group's rollout may go at present.
 *
 * @param deploymentId the active deployment that new allocations join
 * @param canaries how many are to run before a promotion; 0 after it
 * @param status that of the current version's deployment, if the group has one
 */
record Gate(
        @Nullable String deploymentId,
        int canaries,
        int maxParallel,
        @Nullable DeploymentStatus status) {
    static final Gate OPEN = new Gate(null, 0, Integer.MAX_VALUE, null);

    boolean failed() {
        return status == DeploymentStatus.FAILED;
    }

    boolean halted() {
        return failed() || status == DeploymentStatus.PAUSED;
    }

    /** Whether the current version must not spread, canaries aside. */
    boolean holding() {
        return halted() || canaries > 0;
    }
}
