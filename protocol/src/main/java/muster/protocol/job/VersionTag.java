package muster.protocol.job;

import java.time.Instant;

/** A name that keeps a version in the job's history. */
public record VersionTag(String name, String description, Instant taggedAt) {}
