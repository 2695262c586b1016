package muster.protocol.allocation;

/** A request that the scheduler replace an allocation. */
public enum Transition {
    NONE,
    /** Its node drains. */
    MIGRATE,
    /** A user stopped it. */
    REPLACE,
    /** It failed, and is to be replaced whatever its reschedule policy says. */
    FORCE_RESCHEDULE
}
