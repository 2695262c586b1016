package muster.protocol.spec.placement;

import muster.protocol.spec.field.Also;
import muster.protocol.spec.field.Field;

/** Shorthands such as {@code distinct_hosts = true} arrive here spelled out as an operator. */
@Also(OperatorShorthands.class)
public record Constraint(
        @Field(json = "LTarget") String attribute,
        @Field(json = "Operand", or = "=") String operator,
        @Field(json = "RTarget") String value) {

    @Override
    public String toString() {
        return attribute + " " + operator + " " + value;
    }
}
