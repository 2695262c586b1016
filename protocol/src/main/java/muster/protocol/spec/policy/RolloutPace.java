package muster.protocol.spec.policy;

import java.time.Duration;

/** What a job keeps of its own {@code update} block. Rollouts follow each group's {@link UpdateStrategy}. */
public record RolloutPace(Duration stagger, int maxParallel) {}
