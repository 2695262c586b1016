package muster.protocol.userevent;

import muster.protocol.entity.Circumstances;
import muster.protocol.entity.Command;
import muster.protocol.entity.Decision;
import muster.protocol.entity.EntityId;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

@Variant(920)
public record FireUserEvent(UserEvent event) implements Command<UserEvents> {

    @Override
    public Class<UserEvents> stateType() {
        return UserEvents.class;
    }

    @Override
    public EntityId entity() {
        return UserEvents.ENTITY;
    }

    @Override
    public Decision<UserEvents> decide(@Nullable UserEvents state, Circumstances circumstances) {
        return Decision.emit(new UserEventFired(event));
    }
}
