package muster.protocol.node;

import java.time.Instant;
import java.util.SortedMap;

/** How a node's latest drain went. */
public record DrainRecord(Status status, Instant startedAt, Instant updatedAt, SortedMap<String, String> meta) {
    public enum Status {
        DRAINING,
        COMPLETE,
        CANCELED
    }
}
