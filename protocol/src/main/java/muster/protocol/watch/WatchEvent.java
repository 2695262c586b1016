package muster.protocol.watch;

import static java.util.Objects.requireNonNull;

import java.util.List;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What happens to a watch. */
public sealed interface WatchEvent extends Event<Watch> {

    @Override
    default Class<Watch> stateType() {
        return Watch.class;
    }

    @Override
    default List<Row> touches(EntityId entity) {
        return List.of(Table.WATCH.row(entity.key()), Table.WATCH_CURSOR.row(entity.key()));
    }

    /** A new definition starts from the current result again. */
    @Variant(600)
    record WatchDefined(String name, WatchDefinition definition) implements WatchEvent {
        @Override
        public Watch evolve(@Nullable Watch state) {
            return new Watch(name, definition, 0, "");
        }

        @Override
        public String summary() {
            return "defined";
        }
    }

    @Variant(601)
    record WatchCursorMoved(long deliveredIndex, String error) implements WatchEvent {
        @Override
        public Watch evolve(@Nullable Watch state) {
            Watch watch = requireNonNull(state);
            return new Watch(watch.name(), watch.definition(), deliveredIndex, error);
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(Table.WATCH_CURSOR.row(entity.key()));
        }

        @Override
        public String summary() {
            return error.isEmpty() ? "delivered index " + deliveredIndex : "delivery failed: " + error;
        }
    }

    @Variant(602)
    record WatchDeleted() implements WatchEvent {
        @Override
        public @Nullable Watch evolve(@Nullable Watch state) {
            return null;
        }

        @Override
        public String summary() {
            return "deleted";
        }
    }
}
