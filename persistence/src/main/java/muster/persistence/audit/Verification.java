package muster.persistence.audit;

/** What a check of the whole journal found. */
public sealed interface Verification {

    /** Every entry from {@code firstIndex} to {@code lastIndex} is whole, and so is every checkpoint. */
    record Sound(long firstIndex, long lastIndex, long batches, int checkpoints) implements Verification {}

    /** The message names the first bad index too. */
    record Damaged(long index, String message) implements Verification {}
}
