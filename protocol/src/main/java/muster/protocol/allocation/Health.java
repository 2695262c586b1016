package muster.protocol.allocation;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Whether an allocation came up well.
 *
 * @param deploymentId the deployment for which it was judged, so that a late verdict cannot count for a newer one
 */
public record Health(@Nullable String deploymentId, boolean healthy, Instant at) {}
