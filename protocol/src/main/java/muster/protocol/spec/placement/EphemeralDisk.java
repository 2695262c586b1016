package muster.protocol.spec.placement;

import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;

public record EphemeralDisk(
        boolean sticky,
        boolean migrate,
        @Field(hcl = "size", json = "SizeMB", or = "300") int sizeMb) implements Copyable<EphemeralDisk> {}
