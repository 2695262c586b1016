package muster.protocol.watch;

import java.util.List;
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

    /** The seven types of Consul's watches. */
    sealed interface Discovery extends WatchTarget {
        default boolean takesFilter() {
            return this instanceof AllServices
                    || this instanceof AllNodes
                    || this instanceof Service
                    || this instanceof Checks;
        }
    }

    @Variant(900)
    record Key(String key) implements Discovery {}

    @Variant(901)
    record KeyPrefix(String prefix) implements Discovery {}

    @Variant(902)
    record AllServices() implements Discovery {}

    @Variant(903)
    record AllNodes() implements Discovery {}

    @Variant(904)
    record Service(String name, List<String> tags, boolean passingOnly) implements Discovery {}

    /** The checks of one service, or else those in one state. If both are empty, all checks. */
    @Variant(905)
    record Checks(String service, String state) implements Discovery {}

    /** The user events of one name, or all if it is empty. */
    @Variant(906)
    record Events(String name) implements Discovery {}

    /** A watch of services, nodes, one service or checks, narrowed by a {@code filter} expression. */
    @Variant(907)
    record Filtered(Discovery whole, String filter) implements Discovery {}
}
