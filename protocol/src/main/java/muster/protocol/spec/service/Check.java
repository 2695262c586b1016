package muster.protocol.spec.service;

import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;
import org.jspecify.annotations.Nullable;

public record Check(
        String name,
        String type,
        String command,
        List<String> args,
        String path,
        String protocol,
        @Field(hcl = "port") String portLabel,
        boolean expose,
        String addressMode,
        String advertise,
        Duration interval,
        Duration timeout,
        String initialStatus,
        String notes,
        @Field(json = "TLSServerName") String tlsServerName,
        @Field(json = "TLSSkipVerify") boolean tlsSkipVerify,
        SortedMap<String, List<String>> header,
        String method,
        @Nullable CheckRestart checkRestart,
        @Field(json = "GRPCService") String grpcService,
        @Field(json = "GRPCUseTLS") boolean grpcUseTls,
        @Field(hcl = "task") String taskName,
        int successBeforePassing,
        int failuresBeforeCritical,
        int failuresBeforeWarning,
        String body,
        String onUpdate)
        implements Copyable<Check> {}
