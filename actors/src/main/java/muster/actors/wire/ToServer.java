package muster.actors.wire;

import java.util.List;
import muster.persistence.keys.RootKey;
import muster.persistence.log.StoredBatch;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.ServerHealth;
import muster.protocol.control.ServerInfo;
import muster.protocol.entity.Outcome;
import muster.protocol.journal.CommandId;
import muster.protocol.journal.Permit;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What the leader and entities tell a server. */
public sealed interface ToServer extends Wire {

    /**
     * Answers a hello.
     *
     * @param open whether the leader takes writes. It does not before its first entry is stored or after it resigns.
     * @param sequence the last batch committed
     */
    @Variant(20)
    record Status(
            String address,
            ServerInfo leader,
            long epoch,
            boolean open,
            long sequence,
            List<ClusterStatus.Member> members,
            @Nullable String journalProblem,
            List<ServerHealth> servers)
            implements ToServer {}

    @Variant(21)
    record Pushed(StoredBatch batch) implements ToServer {}

    /**
     * The fate of a write.
     *
     * @param index what the server's view must reach before the entity goes on
     * @param rejection null if the write is stored
     */
    @Variant(22)
    record Settled(long mark, long index, @Nullable Rejection rejection) implements ToServer {}

    @Variant(23)
    record CommitIndex(long serial, long index) implements ToServer {}

    /** Asks whether the server hears these nodes. */
    @Variant(24)
    record Inquiry(long round, List<String> nodeIds) implements ToServer {}

    /** An evaluation to work on, once the view has reached the index. */
    @Variant(25)
    record Delivery(Permit permit, String evaluationId, long index) implements ToServer {}

    @Variant(26)
    record Answer(CommandId command, Outcome outcome) implements ToServer {}

    /** Servers tell each other these whether or not they are in the cluster, since a joiner needs the keys to read the journal. */
    @Variant(841)
    record AskKeys(String from) implements ToServer {}

    /** Several messages in one, to be handled in order. */
    @Variant(27)
    record Several(List<ToServer> messages) implements ToServer {}

    /** All that the named server holds. */
    @Variant(842)
    record Keys(String server, List<RootKey> keys) implements ToServer {}
}
