package muster.protocol.allocation;

import java.time.Duration;
import java.time.Instant;

/** One earlier replacement of a failed allocation. */
public record RescheduleAttempt(Instant time, String previousAllocation, String previousNode, Duration delay) {}
