package muster.protocol.agent;

import java.time.Duration;
import java.util.List;
import muster.protocol.schema.Bytes;
import org.jspecify.annotations.Nullable;

/** Waits, on one connection, until anything that a client's templates read has a result above the index that it has seen. */
public record AwaitTemplateData(List<Interest> interests, Duration maxWait) {

    /**
     * One query on behalf of one token. The body of a result is left out if it still has this {@code fingerprint}.
     *
     * @param token empty for none
     * @param refused whether the client knows that the token may not read this, so that another refusal is no news
     */
    public record Interest(
            TemplateQuery query,
            String token,
            long seenIndex,
            @Nullable Long fingerprint,
            boolean refused) {
        @Override
        public String toString() {
            return "Interest[" + query + "]";
        }
    }

    /**
     * News for the interest at this position.
     *
     * @param refusal why the token may not read it, or empty
     */
    public record Result(
            int position,
            long index,
            long fingerprint,
            @Nullable Bytes body,
            String refusal) {}

    /** Empty after {@code maxWait}. */
    public record Answer(List<Result> results) {}
}
