package muster.protocol.rpc;

import java.util.List;
import muster.protocol.acl.Grant;
import muster.protocol.acl.Permissions;
import muster.protocol.schema.Sensitive;

/** Asks what the bearer of a secret, which may be empty, is allowed. */
public record Identify(@Sensitive String secret) {
    /** While ACLs are off everything is allowed, and only the identity of a running task is {@code valid}. */
    public record Answer(boolean valid, String actor, boolean management, List<Grant> grants) {
        public static final Answer UNKNOWN = new Answer(false, "", false, List.of());

        public Permissions permissions() {
            return management ? Permissions.MANAGEMENT : Permissions.of(grants);
        }
    }
}
