package muster.protocol.agent;

import java.time.Duration;
import java.util.List;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.Sensitive;
import muster.protocol.watch.WatchTarget;
import org.jspecify.annotations.Nullable;

/** Waits, on one connection, until any of an agent's watches has a result above the index that it has seen. */
public record AwaitResults(String agent, List<Interest> interests, Duration maxWait) {

    /** The body of a result is left out if it still has this {@code fingerprint}. */
    public record Interest(
            String hash,
            WatchTarget target,
            long seenIndex,
            @Nullable Long fingerprint,
            @Sensitive String token) {}

    /** Its index is below the one seen only if the cluster has started over with an empty journal. */
    public record Result(
            String hash,
            long index,
            long fingerprint,
            @Nullable Bytes body) {}

    /**
     * No results after {@code maxWait}.
     *
     * @param denied the hashes of the watches whose tokens may not read what they look at
     */
    public record Answer(List<Result> results, List<String> denied) {
        public Answer(List<Result> results) {
            this(results, List.of());
        }
    }
}
