package muster.protocol.control;

/** How fresh a read must be. */
public enum Consistency {
    /** Whatever this server has. It asks nobody. */
    STALE,
    /** Everything that the leader had committed when the read began, on the strength of its lease. */
    DEFAULT,
    /** The same, confirmed with the journal. */
    CONSISTENT
}
