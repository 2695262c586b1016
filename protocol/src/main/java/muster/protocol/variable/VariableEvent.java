package muster.protocol.variable;

import static java.util.Objects.requireNonNull;

import java.util.List;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.schema.Variant;
import muster.protocol.text.Durations;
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

    @Variant(702)
    record LockAcquired(Lock lock) implements VariableEvent {
        @Override
        public Variable evolve(@Nullable Variable state) {
            return requireNonNull(state).withLock(lock);
        }

        @Override
        public String summary() {
            return "locked, with a TTL of " + Durations.format(lock.ttl());
        }
    }

    @Variant(703)
    record LockLapsed() implements VariableEvent {
        @Override
        public Variable evolve(@Nullable Variable state) {
            Variable variable = requireNonNull(state);
            Lock lock = requireNonNull(variable.lock());
            return variable.withLock(new Lock(lock.id(), lock.ttl(), lock.delay(), true));
        }

        @Override
        public String summary() {
            return "its lock went unrenewed for twice its TTL";
        }
    }

    @Variant(704)
    record LockReleased(boolean afterDelay) implements VariableEvent {
        @Override
        public Variable evolve(@Nullable Variable state) {
            return requireNonNull(state).withLock(null);
        }

        @Override
        public String summary() {
            return afterDelay ? "unlocked, after the lock's delay" : "unlocked by its holder";
        }
    }
}
