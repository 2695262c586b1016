package muster.protocol.spec.placement;

import muster.protocol.spec.field.Field;
import org.jspecify.annotations.Nullable;

/** In a constraint or an affinity, {@code regexp = "x"} is short for that operator with that value. */
public record OperatorShorthands(
        @Field(json = Field.NONE) @Nullable String regexp,
        @Field(json = Field.NONE) @Nullable String version,
        @Field(json = Field.NONE) @Nullable String semver,
        @Field(json = Field.NONE) @Nullable String setContains,
        @Field(json = Field.NONE) @Nullable String setContainsAll,
        @Field(json = Field.NONE) @Nullable String setContainsAny,
        @Field(json = Field.NONE) @Nullable String distinctHosts,
        @Field(json = Field.NONE) @Nullable String distinctProperty) {}
