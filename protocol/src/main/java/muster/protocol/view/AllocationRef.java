package muster.protocol.view;

import org.jspecify.annotations.Nullable;

/** Where to find an allocation, and which one replaced it. */
public record AllocationRef(String nodeId, @Nullable String next) {}
