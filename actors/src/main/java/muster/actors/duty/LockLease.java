package muster.actors.duty;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import muster.protocol.entity.Command;
import muster.protocol.row.Stamp;
import muster.protocol.row.Table;
import muster.protocol.variable.Lock;
import muster.protocol.variable.Variable;
import muster.protocol.variable.VariableCommand;
import muster.protocol.view.ClusterState;

/** A variable's lock, which lapses when it goes unrenewed, and is free once its delay has passed too. */
record LockLease(String variableKey) implements Subject {

    @Override
    public String actor() {
        return "lock-watcher";
    }

    /** A key has a slash, so it is never a session's identifier. */
    @Override
    public String renewedAs() {
        return variableKey;
    }

    @Override
    public boolean isActive(ClusterState state) {
        Variable variable = state.variables().get(variableKey);
        return variable != null && variable.lock() != null;
    }

    @Override
    public List<Command<?>> review(Pass pass, Instant renewedAt) {
        Lock lock = requireNonNull(
                requireNonNull(pass.state().variables().get(variableKey)).lock());
        Stamp stamp = pass.state().stamp(Table.VARIABLE.row(variableKey));
        // The latest renewal may be an earlier holder's.
        Instant since = stamp.modifyTime().isAfter(renewedAt) ? stamp.modifyTime() : renewedAt;
        return pass.now().isBefore(since.plus(lock.lapsed() ? lock.delay() : lock.patience()))
                ? List.of()
                : List.of(new VariableCommand.Expire(variableKey, stamp.modifyIndex()));
    }

    @Override
    public long cause(ClusterState state) {
        return state.stamp(Table.VARIABLE.row(variableKey)).modifyIndex();
    }
}
