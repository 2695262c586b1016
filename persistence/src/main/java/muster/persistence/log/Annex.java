package muster.persistence.log;

import muster.persistence.keys.KeySource;
import muster.persistence.keys.RootKey;
import muster.protocol.journal.SnapshotRestored;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** What a batch may need and does not hold: the key of its secrets, and the state that it restores. */
public interface Annex extends KeySource {
    /** For a log that has neither. */
    Annex NONE = new Annex() {
        @Override
        public @Nullable RootKey find(String id) {
            return null;
        }

        @Override
        public ClusterState stateOf(SnapshotRestored restore) {
            throw new IllegalStateException("this log has no checkpoints");
        }
    };

    /** Blocks, which a restore is rare enough for. */
    ClusterState stateOf(SnapshotRestored restore);

    /** The key for what is written in that state, or null if it has none yet. */
    default @Nullable RootKey activeIn(ClusterState state) {
        String id = state.settings().keyring().active();
        return id.isEmpty() ? null : find(id);
    }
}
