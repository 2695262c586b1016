package muster.actors.leader;

import java.util.concurrent.CompletionStage;
import muster.protocol.journal.SnapshotRestored;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** What the leader needs of its server's keys and checkpoints. */
public interface Custody {
    /** Makes a journal's first key and syncs it to disk, which blocks once in the journal's life. Null only in simulations, which encrypt nothing. */
    @Nullable
    String makeFirstKey();

    /** Sends a server the keys. */
    void shareWith(String address);

    /** Loads, on another thread, the state that a restore names. */
    CompletionStage<ClusterState> load(SnapshotRestored restore);
}
