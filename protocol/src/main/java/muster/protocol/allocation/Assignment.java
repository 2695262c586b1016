package muster.protocol.allocation;

import muster.protocol.job.VersionRef;
import org.jspecify.annotations.Nullable;

/**
 * What an allocation runs, and on whose word. An update in place replaces it.
 *
 * @param canary whether it was placed as one. It stops counting as one when its deployment is promoted.
 */
public record Assignment(
        VersionRef version, String evaluationId, @Nullable String deploymentId, boolean canary) {}
