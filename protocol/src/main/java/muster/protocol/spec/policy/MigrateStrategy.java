package muster.protocol.spec.policy;

import java.time.Duration;
import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;

public record MigrateStrategy(
        @Field(or = "1") int maxParallel,
        @Field(or = "checks") UpdateStrategy.HealthCheck healthCheck,
        @Field(or = "10s") Duration minHealthyTime,
        @Field(or = "5m") Duration healthyDeadline)
        implements Copyable<MigrateStrategy> {}
