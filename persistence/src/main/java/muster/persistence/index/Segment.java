package muster.persistence.index;

/**
 * The stretches of the log by which it is indexed. They are fixed by the batches' numbers, so whoever indexes one writes
 * the same rows, and no leader needs to know what the last one did.
 */
public final class Segment {
    static final int OFFSET_BITS = 9;
    public static final int BATCHES = 1 << OFFSET_BITS;

    /** The segments of an era share a partition. */
    public static final int PER_ERA = 128;

    private Segment() {}

    static long of(long sequence) {
        return sequence / BATCHES;
    }

    static long firstBatch(long segment) {
        return segment * BATCHES;
    }

    static long lastBatch(long segment) {
        return firstBatch(segment + 1) - 1;
    }

    public static long era(long segment) {
        return segment / PER_ERA;
    }
}
