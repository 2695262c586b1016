package muster.protocol.spec.policy;

import java.time.Duration;
import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Keyword;

/** Its defaults depend on the job's type. */
public record ReschedulePolicy(
        int attempts,
        Duration interval,
        Duration delay,
        DelayFunction delayFunction,
        Duration maxDelay,
        boolean unlimited)
        implements Copyable<ReschedulePolicy> {

    public enum DelayFunction implements Keyword {
        CONSTANT,
        EXPONENTIAL,
        FIBONACCI
    }

    public boolean enabled() {
        return unlimited || attempts > 0;
    }
}
