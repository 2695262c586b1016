package muster.actors.membership;

import muster.persistence.lease.Incarnation;

/** What a server that does not hold the cluster record does next. */
public sealed interface Move {
    record Wait() implements Move {}

    /** Takes the record by a conditional write. A server outside any cluster then founds one. */
    record Take() implements Move {}

    record Join(Incarnation holder) implements Move {}

    /** Drops out of its cluster, to join the holder's as a new member. */
    record Rejoin(String why) implements Move {}
}
