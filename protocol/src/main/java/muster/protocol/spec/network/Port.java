package muster.protocol.spec.network;

import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;

/** {@code value} is the static number, or 0 for a dynamic port. */
public record Port(
        @Field(label = true) String label,
        @Field(hcl = "static") int value,
        int to,
        @Field(or = "default", unset = true) String hostNetwork,
        boolean ignoreCollision)
        implements Copyable<Port> {}
