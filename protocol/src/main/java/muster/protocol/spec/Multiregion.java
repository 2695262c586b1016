package muster.protocol.spec;

import java.util.List;
import java.util.SortedMap;
import muster.protocol.spec.field.Field;

public record Multiregion(
        @Field(or = Field.EMPTY_BLOCK) Strategy strategy,
        @Field(hcl = "region") List<Region> regions) {

    public record Strategy(int maxParallel, String onFailure) {}

    public record Region(
            @Field(label = true) String name,
            @Field(or = "1") int count,
            List<String> datacenters,
            String nodePool,
            SortedMap<String, String> meta) {}
}
