package muster.protocol.watch;

import muster.protocol.entity.Circumstances;
import muster.protocol.entity.Command;
import muster.protocol.entity.Decision;
import muster.protocol.entity.EntityId;
import muster.protocol.row.Table;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What can be asked of a watch. */
public sealed interface WatchCommand extends Command<Watch> {

    String name();

    @Override
    default Class<Watch> stateType() {
        return Watch.class;
    }

    @Override
    default EntityId entity() {
        return Watch.entity(name());
    }

    @Variant(600)
    record Define(String name, WatchDefinition definition) implements WatchCommand {
        @Override
        public Decision<Watch> decide(@Nullable Watch state, Circumstances circumstances) {
            return state != null && state.definition().equals(definition)
                    ? Decision.unchanged()
                    : Decision.emit(new WatchEvent.WatchDefined(name, definition));
        }
    }

    /**
     * Notes how a delivery went. The same failure again is not stored again.
     *
     * @param definitionIndex the modify index of the definition for which the delivery was made
     * @param error empty if the result at {@code index} was accepted
     */
    @Variant(601)
    record RecordDelivery(String name, long definitionIndex, long index, String error) implements WatchCommand {
        @Override
        public Decision<Watch> decide(@Nullable Watch state, Circumstances circumstances) {
            if (state == null || circumstances.modifyIndex(Table.WATCH.row(name)) != definitionIndex) {
                return Decision.unchanged();
            }
            long cursor = error.isEmpty() ? Math.max(index, state.deliveredIndex()) : state.deliveredIndex();
            return cursor == state.deliveredIndex() && error.equals(state.lastError())
                    ? Decision.unchanged()
                    : Decision.emit(new WatchEvent.WatchCursorMoved(cursor, error));
        }
    }

    @Variant(602)
    record Delete(String name) implements WatchCommand {
        @Override
        public Decision<Watch> decide(@Nullable Watch state, Circumstances circumstances) {
            return state == null ? Decision.unchanged() : Decision.emit(new WatchEvent.WatchDeleted());
        }
    }
}
