package muster.protocol.userevent;

import java.util.List;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.EntityKind;

/** The state of the one entity that keeps the latest user events, oldest first. */
public record UserEvents(List<UserEvent> kept) {
    public static final EntityId ENTITY = new EntityId(EntityKind.EVENTS, "");
    public static final UserEvents NONE = new UserEvents(List.of());
    public static final int MOST_KEPT = 256;
}
