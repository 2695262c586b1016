package muster.protocol.rpc;

import java.time.Instant;
import muster.protocol.schema.Sensitive;
import org.jspecify.annotations.Nullable;

/** Asks for one of the identities of a task that runs on the calling node. */
public record SignIdentity(String allocationId, String task, String name) {
    /** A signed token. It {@code expires} only if its identity has a {@code ttl}. */
    public record Answer(
            @Sensitive String token,
            Instant issued,
            @Nullable Instant expires) {}
}
