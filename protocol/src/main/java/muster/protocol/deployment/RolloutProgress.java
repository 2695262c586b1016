package muster.protocol.deployment;

import java.time.Instant;
import java.util.List;

/**
 * How far a deployment has come with one group. The view derives it from the allocations.
 *
 * @param lastHealthy when an allocation last turned healthy, or the epoch
 */
public record RolloutProgress(int placed, int healthy, int unhealthy, List<String> canaries, Instant lastHealthy) {
    public static final RolloutProgress NONE = new RolloutProgress(0, 0, 0, List.of(), Instant.EPOCH);
}
