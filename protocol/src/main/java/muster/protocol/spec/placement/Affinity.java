package muster.protocol.spec.placement;

import muster.protocol.spec.field.Also;
import muster.protocol.spec.field.Field;

@Also(OperatorShorthands.class)
public record Affinity(
        @Field(json = "LTarget") String attribute,
        @Field(json = "Operand", or = "=") String operator,
        @Field(json = "RTarget") String value,
        @Field(or = "50") int weight) {}
