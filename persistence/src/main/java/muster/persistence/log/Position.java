package muster.persistence.log;

import java.time.Instant;
import muster.protocol.schema.Bytes;

/**
 * A place in the log: just after one batch.
 *
 * @param sequence the batch's number. They count from 1, with no gaps.
 * @param index the index of its last entry
 */
public record Position(long sequence, long index, Instant time, Bytes hash) {
    public static final Position START = new Position(0, 0, Instant.EPOCH, Bytes.EMPTY);
}
