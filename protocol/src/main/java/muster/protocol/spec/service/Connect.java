package muster.protocol.spec.service;

import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import muster.protocol.spec.ConfigValue;
import muster.protocol.spec.field.Field;
import muster.protocol.spec.placement.Resources;
import muster.protocol.spec.task.LogConfig;
import muster.protocol.spec.task.VolumeMount;
import muster.protocol.spec.task.WorkloadIdentity;
import org.jspecify.annotations.Nullable;

/** A service's place in Consul's service mesh. Muster parses it and refuses to run it. */
public record Connect(
        @Field(hcl = "native", json = "Native") boolean nativeSupport,
        @Nullable Gateway gateway,
        @Nullable SidecarService sidecarService,
        @Nullable SidecarTask sidecarTask) {

    public record SidecarService(
            List<String> tags,
            String port,
            @Nullable SidecarProxy proxy,
            @Field(json = "DisableDefaultTCPCheck") boolean disableDefaultTcpCheck,
            SortedMap<String, String> meta) {}

    public record SidecarTask(
            String name,
            String driver,
            String user,
            SortedMap<String, ConfigValue> config,
            SortedMap<String, String> env,
            @Field(or = Field.EMPTY_BLOCK) Resources resources,
            SortedMap<String, String> meta,
            @Field(or = "5s") Duration killTimeout,
            @Field(hcl = "logs", or = Field.EMPTY_BLOCK) LogConfig logConfig,
            Duration shutdownDelay,
            String killSignal,
            @Field(hcl = "volume_mount") List<VolumeMount> volumeMounts,
            @Field(hcl = "identity") List<WorkloadIdentity> identities) {}
}
