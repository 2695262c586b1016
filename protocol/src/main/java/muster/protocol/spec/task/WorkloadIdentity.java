package muster.protocol.spec.task;

import java.time.Duration;
import java.util.List;
import muster.protocol.spec.field.Field;

public record WorkloadIdentity(
        String name,
        @Field(hcl = "aud") List<String> audience,
        String changeMode,
        String changeSignal,
        boolean env,
        boolean file,
        String filepath,
        String serviceName,
        @Field(json = "TTL") Duration ttl) {

    /** What a task has unless it asks for more. */
    public static final WorkloadIdentity DEFAULT =
            new WorkloadIdentity("default", List.of("nomadproject.io"), "", "", false, false, "", "", Duration.ZERO);

    public boolean isDefault() {
        return name.isEmpty() || name.equals(DEFAULT.name());
    }

    /** The environment variable that holds its token. */
    public String variable() {
        return isDefault() ? "NOMAD_TOKEN" : "NOMAD_TOKEN_" + name;
    }

    /** The file that holds its token, from the task's folder. */
    public String path() {
        return !filepath.isEmpty()
                ? filepath
                : isDefault() ? "secrets/nomad_token" : "secrets/nomad_%s.jwt".formatted(name);
    }
}
