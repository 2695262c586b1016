package muster.protocol.spec.task;

import java.util.List;
import muster.protocol.spec.field.Field;

public record Vault(
        List<String> policies,
        String role,
        String namespace,
        @Field(or = "default") String cluster,
        @Field(or = "true") boolean env,
        boolean disableFile,
        @Field(or = "restart") String changeMode,
        @Field(or = "SIGHUP") String changeSignal,
        boolean allowTokenExpiration) {}
