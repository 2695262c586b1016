package muster.scheduler.reconcile;

import muster.protocol.job.JobVersion;
import muster.protocol.spec.GroupSpec;
import org.jspecify.annotations.Nullable;

/**
 * An allocation that is wanted and has no place yet.
 *
 * @param nodeId the only node that will do, for a job that runs on every node
 */
public record Request(
        JobVersion version,
        GroupSpec group,
        int index,
        @Nullable String deploymentId,
        boolean canary,
        Succession succession,
        @Nullable String nodeId) {}
