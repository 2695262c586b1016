package muster.protocol.journal;

import muster.protocol.entity.EntityId;
import muster.protocol.entity.EntityKind;

/** The latest leader that the journal records. */
public record Leadership(long epoch, String server) {
    public static final EntityId ENTITY = new EntityId(EntityKind.CLUSTER, "");
}
