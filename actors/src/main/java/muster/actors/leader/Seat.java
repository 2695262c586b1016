package muster.actors.leader;

import java.util.Optional;
import muster.protocol.control.ServerInfo;

/** The leader's hold on the cluster record. Any thread may call it. */
public interface Seat {
    /** How long after a renewal began the leader may answer reads, and a successor must wait. */
    long LEASE_MILLIS = 1000;

    /** The term of the record if this server holds it, else 0. */
    long term();

    /** The steady time at which the latest successful renewal began. */
    long confirmedAt();

    /** Asks for the record to be renewed, or looked at, now rather than when that is due. */
    void hurry();

    /** Why the record has been out of reach for some seconds, if it has. */
    Optional<String> journalProblem();

    /** Says that a server is late, so that it is checked for a refused connection. */
    void suspect(ServerInfo server);

    /** This server must not lead: it leaves the cluster and joins again. */
    void abandon(String why);
}
