package muster.protocol.spec.policy;

import java.time.Duration;
import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;
import muster.protocol.spec.field.Keyword;

public record UpdateStrategy(
        @Field(or = "30s") Duration stagger,
        @Field(or = "1") int maxParallel,
        @Field(or = "checks") HealthCheck healthCheck,
        @Field(or = "10s") Duration minHealthyTime,
        @Field(or = "5m") Duration healthyDeadline,
        @Field(or = "10m") Duration progressDeadline,
        int canary,
        boolean autoRevert,
        boolean autoPromote)
        implements Copyable<UpdateStrategy> {

    public enum HealthCheck implements Keyword {
        CHECKS,
        TASK_STATES,
        MANUAL
    }
}
