package muster.protocol.variable;

import java.util.List;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What happens to a variable. */
public sealed interface VariableEvent extends Event<Variable> {

    @Override
    default Class<Variable> stateType() {
        return Variable.class;
    }

    @Override
    default List<Row> touches(EntityId entity) {
        return List.of(Table.VARIABLE.row(entity.key()));
    }

    @Variant(700)
    record VariableWritten(Variable variable) implements VariableEvent {
        @Override
        public Variable evolve(@Nullable Variable state) {
            return variable;
        }

        @Override
        public String summary() {
            return "written, with %d items".formatted(variable.items().size());
        }
    }

    @Variant(701)
    record VariableDeleted() implements VariableEvent {
        @Override
        public @Nullable Variable evolve(@Nullable Variable state) {
            return null;
        }

        @Override
        public String summary() {
            return "deleted";
        }
    }
}
