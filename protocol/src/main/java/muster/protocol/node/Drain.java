package muster.protocol.node;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An order to move a node's work elsewhere.
 *
 * @param deadline zero for none; negative to stop everything at once
 */
public record Drain(
        Instant startedAt,
        Duration deadline,
        boolean ignoreSystemJobs,
        @Nullable Instant forceAt) {}
