package muster.protocol.spec.placement;

import muster.protocol.spec.field.Field;

public record Affinity(
        @Field(json = "LTarget") String attribute,
        @Field(json = "Operand") String operator,
        @Field(json = "RTarget") String value,
        @Field(or = "50") int weight) {}
