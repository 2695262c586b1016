package muster.protocol.spec.placement;

import java.util.List;
import muster.protocol.spec.field.Field;

public record Spread(
        String attribute,
        @Field(or = "50") int weight,
        @Field(hcl = "target", json = "SpreadTarget") List<Target> targets) {

    public record Target(@Field(label = true) String value, int percent) {}
}
