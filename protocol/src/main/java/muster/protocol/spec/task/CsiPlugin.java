package muster.protocol.spec.task;

import java.time.Duration;
import muster.protocol.spec.field.Field;

public record CsiPlugin(
        @Field(json = "ID") String id,
        String type,
        @Field(or = "/csi") String mountDir,
        @Field(or = "/local/csi") String stagePublishBaseDir,
        @Field(or = "30s") Duration healthTimeout) {}
