package muster.protocol.node;

import org.jspecify.annotations.Nullable;

/** What operators have decided about a node. */
public record Maintenance(
        boolean eligible, @Nullable Drain drain, @Nullable DrainRecord lastDrain) {
    static final Maintenance NONE = new Maintenance(true, null, null);
}
