package muster.protocol.spec.policy;

import java.time.Duration;
import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;
import muster.protocol.spec.field.Keyword;
import org.jspecify.annotations.Nullable;

public record Disconnect(
        @Field(unset = true) Duration lostAfter,
        @Field(or = "true") boolean replace,
        @Field(or = "best_score") Reconcile reconcile,
        @Nullable Duration stopOnClientAfter)
        implements Copyable<Disconnect> {

    public enum Reconcile implements Keyword {
        BEST_SCORE,
        KEEP_ORIGINAL,
        KEEP_REPLACEMENT,
        LONGEST_RUNNING
    }
}
