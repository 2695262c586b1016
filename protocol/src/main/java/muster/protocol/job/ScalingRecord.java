package muster.protocol.job;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One request to scale a group. One without a count is only a remark.
 *
 * @param meta a JSON object that only its sender understands, or empty
 */
public record ScalingRecord(
        String group,
        Instant time,
        int previousCount,
        @Nullable Integer count,
        String message,
        boolean error,
        @Nullable String evaluationId,
        String meta) {}
