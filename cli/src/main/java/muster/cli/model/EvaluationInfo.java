package muster.cli.model;

import java.util.Set;
import java.util.SortedMap;

/** One run of the scheduler for one job. */
public record EvaluationInfo(
        String id,
        String jobId,
        String namespace,
        String nodeId,
        String type,
        int priority,
        String triggeredBy,
        String status,
        String statusDescription,
        String deploymentId,
        String previousEval,
        String nextEval,
        String blockedEval,
        SortedMap<String, PlacementInfo> failedTgAllocs,
        String waitUntil,
        long createIndex,
        long createTime,
        long modifyTime) {

    public boolean hasEnded() {
        return Set.of("complete", "failed", "canceled").contains(status);
    }

    /** Pending, and not put off until later. */
    public boolean isDue() {
        return status.equals("pending") && (waitUntil.isEmpty() || waitUntil.startsWith("0001-"));
    }

    public boolean leftWorkUnplaced() {
        return !failedTgAllocs.isEmpty();
    }
}
