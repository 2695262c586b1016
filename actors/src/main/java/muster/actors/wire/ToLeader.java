package muster.actors.wire;

import java.util.List;
import java.util.SortedMap;
import muster.persistence.plugin.SizedWrite;
import muster.protocol.control.ServerInfo;
import muster.protocol.journal.Permit;
import muster.protocol.schema.Variant;

/** What servers tell the leader. */
public sealed interface ToLeader extends Wire, LeaderMessage {

    /** The sender's address. */
    String from();

    /**
     * Sent several times a second.
     *
     * @param sequence the last batch in the sender's view
     * @param heard the nodes heard since the last one
     * @param working the serial numbers of the permits on whose evaluations it is working
     * @param slots how many evaluations it takes at once
     * @param index the last entry in the sender's view
     * @param lacksJournal whether the sender's own connection to the journal is failing
     * @param leaving whether the sender is stopping on purpose
     */
    @Variant(10)
    record Hello(
            String from,
            ServerInfo server,
            long sequence,
            List<String> heard,
            List<Long> working,
            int slots,
            long index,
            boolean lacksJournal,
            boolean leaving)
            implements ToLeader {}

    @Variant(11)
    record Append(String from, SizedWrite write) implements ToLeader {}

    @Variant(16)
    record Appends(String from, List<Append> appends) implements ToLeader {}

    /**
     * Asks for the commit index.
     *
     * @param confirmed whether the leader must first confirm with the journal that it leads
     */
    @Variant(12)
    record AskIndex(String from, long serial, boolean confirmed) implements ToLeader {}

    /** Answers an inquiry: for each of its nodes that the sender has heard, how many milliseconds ago. */
    @Variant(13)
    record Testimony(String from, long round, SortedMap<String, Long> silences) implements ToLeader {}

    /** A blocked evaluation could still place nothing at this index. */
    @Variant(14)
    record StillBlocked(String from, Permit permit, long index) implements ToLeader {}

    /**
     * An evaluation could not be finished.
     *
     * @param transientFault whether the cause was contention or an outage, rather than the evaluation itself
     */
    @Variant(15)
    record Nack(String from, Permit permit, boolean transientFault, String problem) implements ToLeader {}

    /** A session was renewed. */
    @Variant(900)
    record Renewal(String from, String sessionId) implements ToLeader {}

    /** A server that is lost will not be back. */
    @Variant(840)
    record Forget(String from, String server) implements ToLeader {}
}
