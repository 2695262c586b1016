package muster.protocol.watch;

import muster.protocol.entity.EntityId;
import muster.protocol.entity.EntityKind;

/**
 * The state of a watch entity. Results are not stored.
 *
 * @param deliveredIndex the index of the latest result that its webhook accepted, or 0
 * @param lastError why the latest delivery failed, or empty
 */
public record Watch(String name, WatchDefinition definition, long deliveredIndex, String lastError) {
    public static EntityId entity(String name) {
        return new EntityId(EntityKind.WATCH, name);
    }
}
