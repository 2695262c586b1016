package muster.client.task;

import static java.util.Objects.requireNonNull;

import muster.protocol.allocation.Allocation;
import muster.protocol.job.JobVersion;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;

/** An allocation together with the job version that it runs. */
public record Work(Allocation allocation, JobVersion version) {
    public Work {
        if (version.spec().group(allocation.group()) == null) {
            throw new IllegalArgumentException("the job has no group \"" + allocation.group() + "\"");
        }
    }

    public JobSpec job() {
        return version.spec();
    }

    public GroupSpec group() {
        return requireNonNull(job().group(allocation.group()));
    }
}
