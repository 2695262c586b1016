package muster.protocol.spec.service;

import java.util.List;
import java.util.SortedMap;
import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;
import muster.protocol.spec.task.WorkloadIdentity;
import org.jspecify.annotations.Nullable;

public record Service(
        String name,
        List<String> tags,
        List<String> canaryTags,
        boolean enableTagOverride,
        @Field(hcl = "port") String portLabel,
        @Field(or = "auto") String addressMode,
        String address,
        @Field(hcl = "check") List<Check> checks,
        @Nullable CheckRestart checkRestart,
        @Nullable Connect connect,
        SortedMap<String, String> meta,
        SortedMap<String, String> canaryMeta,
        SortedMap<String, String> taggedAddresses,
        @Field(hcl = "task") String taskName,
        @Field(or = "require_healthy") String onUpdate,
        @Nullable WorkloadIdentity identity,
        @Nullable Weights weights,
        @Field(or = "consul") String provider,
        @Field(or = "default") String cluster,
        String kind)
        implements Copyable<Service> {

    public record Weights(
            @Field(or = "1") int passing, @Field(or = "1") int warning) {}
}
