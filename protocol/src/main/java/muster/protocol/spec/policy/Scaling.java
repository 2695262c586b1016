package muster.protocol.spec.policy;

import java.util.SortedMap;
import muster.protocol.spec.ConfigValue;
import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;

/** The bounds of a group's count or of a task's resource, and a policy that an outside autoscaler reads. */
public record Scaling(
        @Field(unset = true) long min,
        @Field(unset = true) long max,
        SortedMap<String, ConfigValue> policy,
        @Field(or = "true") boolean enabled,
        @Field(label = true, or = "horizontal") String type)
        implements Copyable<Scaling> {}
