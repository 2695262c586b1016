package muster.protocol.variable;

import static muster.protocol.entity.Refusal.Code.CONFLICT;

import muster.protocol.entity.Circumstances;
import muster.protocol.entity.Command;
import muster.protocol.entity.Decision;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.EntityKind;
import muster.protocol.row.Table;
import muster.protocol.schema.Sensitive;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What can be asked of a variable. */
public sealed interface VariableCommand extends Command<Variable> {

    String key();

    /** The modify index that the variable must have, 0 meaning that it must not exist, or null for any. */
    default @Nullable Long expectedIndex() {
        return null;
    }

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
                : Decision.refuse(CONFLICT, "variable %s is not at index %d".formatted(key(), expectedIndex()));
    }

    private static Decision<Variable> locked(String key) {
        return Decision.refuse(CONFLICT, "variable %s is locked".formatted(key));
    }

    private static Decision<Variable> notHeld(String key) {
        return Decision.refuse(CONFLICT, "variable %s does not hold that lock".formatted(key));
    }

    /** Sets the items. While there is a lock, only its holder may; and one who has lost the lock may not. */
    @Variant(700)
    record Put(
            Variable variable,
            @Nullable Long expectedIndex,
            @Sensitive @Nullable String lockId) implements VariableCommand {
        public Put(Variable variable, @Nullable Long expectedIndex) {
            this(variable, expectedIndex, null);
        }

        @Override
        public String key() {
            return variable.key();
        }

        @Override
        public Decision<Variable> decide(@Nullable Variable state) {
            Lock lock = state == null ? null : state.lock();
            if (lockId == null && lock != null) {
                return locked(key());
            }
            if (lockId != null && (state == null || !state.isHeldBy(lockId))) {
                return notHeld(key());
            }
            Variable written = variable.withLock(lock);
            // A check-and-set always moves the index, or two writers of the same value would both win.
            return expectedIndex == null && written.equals(state)
                    ? Decision.unchanged()
                    : Decision.emit(new VariableEvent.VariableWritten(written));
        }
    }

    @Variant(701)
    record Delete(String key, @Nullable Long expectedIndex) implements VariableCommand {
        @Override
        public Decision<Variable> decide(@Nullable Variable state) {
            if (state == null) {
                return Decision.unchanged();
            }
            return state.lock() != null ? locked(key) : Decision.emit(new VariableEvent.VariableDeleted());
        }
    }

    /** Creates the variable if need be, and sets its items if any are given. The holder may ask again. */
    @Variant(702)
    record Acquire(Variable variable, Lock lock) implements VariableCommand {
        @Override
        public String key() {
            return variable.key();
        }

        @Override
        public Decision<Variable> decide(@Nullable Variable state) {
            Lock held = state == null ? null : state.lock();
            if (held != null && !held.id().equals(lock.id())) {
                return locked(key());
            }
            Decision<Variable> items = state == null || !variable.items().isEmpty()
                    ? Decision.emit(new VariableEvent.VariableWritten(variable.withLock(held)))
                    : Decision.unchanged();
            return items.and(new VariableEvent.LockAcquired(lock));
        }
    }

    @Variant(703)
    record Release(String key, @Sensitive String lockId) implements VariableCommand {
        @Override
        public Decision<Variable> decide(@Nullable Variable state) {
            Lock lock = state == null ? null : state.lock();
            return lock != null && lock.id().equals(lockId)
                    ? Decision.emit(new VariableEvent.LockReleased(false))
                    : notHeld(key);
        }
    }

    /** The leader's verdict on the lock that the variable had at this index: it lapses, or if it has, its delay is over. */
    @Variant(704)
    record Expire(String key, long seenIndex) implements VariableCommand {
        @Override
        public Long expectedIndex() {
            return seenIndex;
        }

        @Override
        public Decision<Variable> decide(@Nullable Variable state) {
            Lock lock = state == null ? null : state.lock();
            if (lock == null) {
                return Decision.unchanged();
            }
            return Decision.emit(lock.lapsed() ? new VariableEvent.LockReleased(true) : new VariableEvent.LockLapsed());
        }
    }
}
