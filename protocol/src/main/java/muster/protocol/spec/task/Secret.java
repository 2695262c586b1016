package muster.protocol.spec.task;

import java.util.SortedMap;
import muster.protocol.spec.ConfigValue;
import muster.protocol.spec.field.Field;

public record Secret(
        @Field(label = true) String name,
        String provider,
        String path,
        SortedMap<String, ConfigValue> config,
        SortedMap<String, String> env) {}
