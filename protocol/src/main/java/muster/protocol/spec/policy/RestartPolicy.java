package muster.protocol.spec.policy;

import java.time.Duration;
import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;
import muster.protocol.spec.field.Keyword;

/** The defaults here are a service's; batch jobs get more attempts over a longer interval. */
public record RestartPolicy(
        @Field(or = "30m") Duration interval,
        @Field(or = "2") int attempts,
        @Field(or = "15s") Duration delay,
        @Field(or = "fail") Mode mode,
        boolean renderTemplates)
        implements Copyable<RestartPolicy> {

    public enum Mode implements Keyword {
        FAIL,
        DELAY
    }
}
