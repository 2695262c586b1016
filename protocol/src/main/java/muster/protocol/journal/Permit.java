package muster.protocol.journal;

/**
 * The leader's leave to act on a judgement that can go stale, such as a delivered evaluation or a node's silence. The
 * sequencer refuses a write whose permit was withdrawn or comes from an earlier leader.
 */
public record Permit(long epoch, long serial) {}
