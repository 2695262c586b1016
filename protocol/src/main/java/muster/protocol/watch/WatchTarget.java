package muster.protocol.watch;

import muster.protocol.job.JobId;
import muster.protocol.schema.Variant;

/** What a watch looks at. */
public sealed interface WatchTarget {
    @Variant(1)
    record AllJobs(String namespace) implements WatchTarget {}

    @Variant(2)
    record AllClients() implements WatchTarget {}

    @Variant(3)
    record OneJob(JobId job) implements WatchTarget {}

    @Variant(4)
    record JobDeployments(JobId job) implements WatchTarget {}

    @Variant(5)
    record JobAllocations(JobId job) implements WatchTarget {}

    @Variant(6)
    record NodeAllocations(String nodeId) implements WatchTarget {}
}
