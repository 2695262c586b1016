package muster.http.consul;

import java.time.Instant;
import muster.protocol.entity.Circumstances;
import muster.protocol.row.Row;
import muster.protocol.view.ClusterState;

/** The circumstances of a transaction that is worked out on a view, to word its results. */
public record AsOf(ClusterState state, Instant now) implements Circumstances {
    @Override
    public long modifyIndex(Row row) {
        return state.stamp(row).modifyIndex();
    }
}
