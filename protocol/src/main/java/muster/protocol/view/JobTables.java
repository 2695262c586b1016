package muster.protocol.view;

import muster.protocol.job.Job;
import muster.protocol.job.JobId;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The job entities and their indexes. Jobs are keyed by {@link JobId#key()}.
 *
 * @param entities purged jobs too, while they have evaluations or deployments
 * @param standings one for each job that is not purged
 * @param everyNodeJobs the system and sysbatch jobs that are not stopped
 * @param periodicJobs those that are not stopped
 */
public record JobTables(
        PSortedMap<String, Job> entities,
        PSortedMap<String, JobStanding> standings,
        PSortedMap<String, EvaluationRef> evaluations,
        PSortedMap<String, DeploymentRef> deployments,
        PSortedMap<String, Attention> attention,
        PSortedMap<String, JobId> everyNodeJobs,
        PSortedMap<String, JobId> periodicJobs) {
    static final JobTables EMPTY = new JobTables(
            TreePMap.empty(),
            TreePMap.empty(),
            TreePMap.empty(),
            TreePMap.empty(),
            TreePMap.empty(),
            TreePMap.empty(),
            TreePMap.empty());
}
