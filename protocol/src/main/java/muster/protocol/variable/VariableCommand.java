package muster.protocol.variable;

import muster.protocol.entity.Circumstances;
import muster.protocol.entity.Command;
import muster.protocol.entity.Decision;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.EntityKind;
import muster.protocol.entity.Refusal;
import muster.protocol.row.Table;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What can be asked of a variable. */
public sealed interface VariableCommand extends Command<Variable> {

    String key();

    /** The modify index that the variable must have, 0 meaning that it must not exist, or null for any. */
    @Nullable
    Long expectedIndex();

    Decision<Variable> decide(@Nullable Variable state);

    @Override
    default Class<Variable> stateType() {
        return Variable.class;
    }

    @Override
    default EntityId entity() {
        return new EntityId(EntityKind.VARIABLE, key());
    }

    @Override
    default Decision<Variable> decide(@Nullable Variable state, Circumstances circumstances) {
        return circumstances.satisfies(Table.VARIABLE.row(key()), expectedIndex())
                ? decide(state)
                : Decision.refuse(
                        Refusal.Code.CONFLICT, "variable %s is not at index %d".formatted(key(), expectedIndex()));
    }

    @Variant(700)
    record Put(Variable variable, @Nullable Long expectedIndex) implements VariableCommand {
        @Override
        public String key() {
            return variable.key();
        }

        @Override
        public Decision<Variable> decide(@Nullable Variable state) {
            // A check-and-set always moves the index, or two writers of the same value would both win.
            return expectedIndex == null && variable.equals(state)
                    ? Decision.unchanged()
                    : Decision.emit(new VariableEvent.VariableWritten(variable));
        }
    }

    @Variant(701)
    record Delete(String key, @Nullable Long expectedIndex) implements VariableCommand {
        @Override
        public Decision<Variable> decide(@Nullable Variable state) {
            return state == null ? Decision.unchanged() : Decision.emit(new VariableEvent.VariableDeleted());
        }
    }
}
