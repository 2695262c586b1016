package muster.protocol.acl;

import java.util.List;
import java.util.stream.Stream;
import muster.protocol.job.JobId;

/** One task of one allocation. */
public record Workload(JobId job, String group, String task, String allocationId) {
    private static final String JOBS = "nomad/jobs";

    /** The name under which the journal records what it does. */
    public String actor() {
        return "workload/" + allocationId + "/" + task;
    }

    /** What it may do without any policy: read the variables that are meant for it, and find services. */
    List<Grant> ownGrants() {
        String ofJob = JOBS + "/" + job.id();
        Stream<Grant> variables = Stream.of(JOBS, ofJob, ofJob + "/" + group, ofJob + "/" + group + "/" + task)
                // No variable's path has a star, and here it would be a pattern that covers other jobs.
                .filter(path -> !path.contains("*"))
                .map(path ->
                        new Grant(Realm.VARIABLES, job.namespace(), path, List.of(Capability.READ, Capability.LIST)));
        return Stream.concat(variables, Stream.of(Grant.of(Realm.SERVICE, "*", Capability.READ)))
                .toList();
    }
}
