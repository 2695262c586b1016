package muster.protocol.spec.task;

import java.util.SortedMap;
import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;

public record Artifact(
        @Field(json = "GetterSource") String source,
        @Field(json = "GetterOptions") SortedMap<String, String> options,
        @Field(json = "GetterHeaders") SortedMap<String, String> headers,
        @Field(json = "GetterMode", or = "any") String mode,
        @Field(json = "GetterInsecure") boolean insecure,
        @Field(json = "RelativeDest") String destination,
        boolean chown)
        implements Copyable<Artifact> {}
