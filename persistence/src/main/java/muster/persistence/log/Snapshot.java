package muster.persistence.log;

import muster.protocol.fold.Fold;
import muster.protocol.view.ClusterState;

/** The state at a position of the log. */
public record Snapshot(Position position, ClusterState state) {
    public static final Snapshot EMPTY = new Snapshot(Position.START, ClusterState.EMPTY);

    public Snapshot followedBy(StoredBatch batch, Annex annex) {
        return new Snapshot(
                batch.position(),
                Fold.apply(state, batch.openAfter(position, annex).entries()));
    }
}
