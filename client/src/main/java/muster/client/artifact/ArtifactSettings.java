package muster.client.artifact;

import java.time.Duration;
import java.util.List;

/**
 * The client's {@code artifact} block. A limit of zero is none.
 *
 * @param linksMayLeave whether an artifact may hold symbolic links to places outside itself
 * @param passedVariables more of the agent's environment for git to inherit
 */
public record ArtifactSettings(
        Duration httpTimeout,
        long httpMostBytes,
        Duration gitTimeout,
        long mostUnpackedBytes,
        int mostUnpackedFiles,
        boolean linksMayLeave,
        List<String> passedVariables) {
    private static final long HUNDRED_GB = 100_000_000_000L;

    public static final ArtifactSettings DEFAULT = new ArtifactSettings(
            Duration.ofMinutes(30), HUNDRED_GB, Duration.ofMinutes(30), HUNDRED_GB, 4096, false, List.of());
}
