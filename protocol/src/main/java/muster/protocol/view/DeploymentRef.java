package muster.protocol.view;

import muster.protocol.deployment.RolloutProgress;
import muster.protocol.job.JobId;
import org.pcollections.PSortedMap;

/** Where to find a deployment, and how far each of its groups has come. */
public record DeploymentRef(JobId job, long jobModifyIndex, PSortedMap<String, RolloutProgress> progress) {
    public RolloutProgress of(String group) {
        return progress.getOrDefault(group, RolloutProgress.NONE);
    }
}
