package muster.protocol.row;

import java.time.Instant;

/** When a row was created and last changed. */
public record Stamp(long createIndex, long modifyIndex, Instant createTime, Instant modifyTime) {
    public static final Stamp ABSENT = new Stamp(0, 0, Instant.EPOCH, Instant.EPOCH);
}
