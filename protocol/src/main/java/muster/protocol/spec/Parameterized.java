package muster.protocol.spec;

import java.util.List;
import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;
import muster.protocol.spec.field.Keyword;

public record Parameterized(
        @Field(or = "optional", unset = true) Payload payload, List<String> metaRequired, List<String> metaOptional)
        implements Copyable<Parameterized> {

    public enum Payload implements Keyword {
        OPTIONAL,
        REQUIRED,
        FORBIDDEN
    }
}
