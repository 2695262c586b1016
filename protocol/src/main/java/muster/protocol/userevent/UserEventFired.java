package muster.protocol.userevent;

import java.util.List;
import java.util.stream.Stream;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.row.Row;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** Adds an event, and pushes the oldest out if there is no room. */
@Variant(920)
public record UserEventFired(UserEvent event) implements Event<UserEvents> {

    @Override
    public Class<UserEvents> stateType() {
        return UserEvents.class;
    }

    @Override
    public UserEvents evolve(@Nullable UserEvents state) {
        List<UserEvent> earlier = state == null ? List.of() : state.kept();
        return new UserEvents(Stream.concat(earlier.stream(), Stream.of(event))
                .skip(Math.max(0, earlier.size() + 1 - UserEvents.MOST_KEPT))
                .toList());
    }

    @Override
    public List<Row> touches(EntityId entity) {
        return List.of(event.row());
    }

    @Override
    public String summary() {
        return "event %s fired".formatted(event.name());
    }
}
