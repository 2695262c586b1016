package muster.protocol.spec;

import java.util.List;
import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;

public record Periodic(
        @Field(or = "true") boolean enabled,
        @Field(hcl = "cron") String spec,
        @Field(hcl = "crons") List<String> specs,
        @Field(hcl = Field.NONE, or = "cron") String specType,
        boolean prohibitOverlap,
        @Field(or = "UTC") String timeZone)
        implements Copyable<Periodic> {

    /** The cron expressions, whichever of the two fields holds them. */
    public List<String> expressions() {
        return spec.isEmpty() ? specs : List.of(spec);
    }
}
