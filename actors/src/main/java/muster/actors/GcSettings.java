package muster.actors;

import java.time.Duration;
import muster.scheduler.GcPolicy;

/** What the leader collects, and how often it looks. */
public record GcSettings(GcPolicy policy, Duration interval) {}
