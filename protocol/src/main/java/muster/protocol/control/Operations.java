package muster.protocol.control;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletionStage;
import muster.protocol.entity.Outcome;
import muster.protocol.journal.Origin;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** What an operator can have a server do to the cluster as a whole. No method blocks, and trouble is a {@link Refusal}. */
public interface Operations {
    /** A {@link Refusal}, or the key's identifier with what became of it. */
    record Rotation(String keyId, Outcome outcome) {}

    /**
     * Makes a key that is used from {@code due}, or from now if that is null, in which case it waits a while for that.
     *
     * @param full whether the earlier keys may then be removed, although history needs them
     */
    CompletionStage<Rotation> rotateKey(@Nullable Instant due, boolean full, Origin origin);

    /** Has every server destroy a key. Without {@code force}, one that history needs is refused. */
    CompletionStage<Outcome> removeKey(String id, boolean force, Origin origin);

    /** The state as a file that alone restores it. */
    CompletionStage<byte[]> snapshotOf(ClusterState state);

    CompletionStage<Outcome> restore(byte[] file, Origin origin);

    /** The servers of this region as the leader last described them, or none while there is no leader. */
    List<ServerHealth> servers();

    /** Takes a lost server of this region off the list now, rather than in a while. */
    void forgetServer(String name);
}
