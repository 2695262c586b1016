package muster.protocol.journal;

import java.time.Instant;
import java.util.List;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.EntityKind;
import muster.protocol.entity.Event;
import muster.protocol.row.Row;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.Sensitive;
import muster.protocol.schema.Variant;
import muster.protocol.settings.Settings;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/**
 * The whole state is replaced by a snapshot's. No write could hold that, so the stored event only names a checkpoint,
 * and whoever reads it loads the state before folding. It is alone in its batch, and its index is above the snapshot's.
 *
 * @param checkpoint the number under which the state is kept
 * @param digest that of the checkpoint, which the chain of batches thus covers
 * @param snapshotIndex that of the state, in the journal that it was taken from
 * @param state null as it is stored or sent
 */
@Variant(842)
public record SnapshotRestored(
        long checkpoint,
        int chunks,
        Bytes digest,
        long snapshotIndex,
        Instant snapshotTime,
        @Sensitive @Nullable ClusterState state)
        implements Event<Leadership> {
    /** Never exists, so a restore follows nothing. */
    public static final EntityId ENTITY = new EntityId(EntityKind.CLUSTER, "snapshot");

    /** The restore that a write is, or null. */
    public static @Nullable SnapshotRestored in(Write write) {
        return write.entity().kind() == EntityKind.CLUSTER
                        && !write.parts().isEmpty()
                        && write.parts().get(0).events().get(0) instanceof SnapshotRestored restore
                ? restore
                : null;
    }

    /** This restore's write, with the state loaded or left out. */
    public Write holding(Write write, @Nullable ClusterState loaded) {
        Write.Part part = write.parts().get(0);
        Event<?> event = new SnapshotRestored(checkpoint, chunks, digest, snapshotIndex, snapshotTime, loaded);
        return new Write(
                write.entity(),
                write.follows(),
                write.mark(),
                List.of(new Write.Part(part.command(), part.origin(), List.of(event))));
    }

    @Override
    public Class<Leadership> stateType() {
        return Leadership.class;
    }

    @Override
    public @Nullable Leadership evolve(@Nullable Leadership present) {
        return null;
    }

    /** The fold touches every row. This one lets a second restore in the same write see the first. */
    @Override
    public List<Row> touches(EntityId entity) {
        return List.of(Settings.SCHEDULER_ROW);
    }

    @Override
    public String summary() {
        return "restored the snapshot of index %d, from %s".formatted(snapshotIndex, snapshotTime);
    }
}
