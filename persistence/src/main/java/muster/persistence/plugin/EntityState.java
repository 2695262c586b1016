package muster.persistence.plugin;

import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.journal.Write;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/**
 * What a persistent entity holds.
 *
 * @param state null while the entity is absent
 * @param mark that of its latest write, or 0 while it is absent
 */
public record EntityState(@Nullable Object state, long mark) {
    public static final EntityState ABSENT = new EntityState(null, 0);

    public static EntityState in(ClusterState view, EntityId entity) {
        return new EntityState(view.entity(entity), view.ledger().markOf(entity));
    }

    public EntityState after(Write write) {
        if (write.parts().isEmpty()) {
            return this;
        }
        Object evolved = state;
        for (Write.Part part : write.parts()) {
            for (Event<?> event : part.events()) {
                evolved = event.evolveAny(evolved);
            }
        }
        return evolved == null ? ABSENT : new EntityState(evolved, write.mark());
    }
}
