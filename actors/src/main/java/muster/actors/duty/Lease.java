package muster.actors.duty;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import muster.protocol.entity.Command;
import muster.protocol.kv.KvCommand;
import muster.protocol.kv.Session;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;
import muster.protocol.view.KvTables;

/** A session, which ends when its node or a check of it has failed, or when it goes unrenewed. */
record Lease(String sessionId) implements Subject {

    @Override
    public String actor() {
        return "session-watcher";
    }

    @Override
    public String renewedAs() {
        return sessionId;
    }

    @Override
    public boolean isActive(ClusterState state) {
        Session session = state.kv().store().sessions().get(sessionId);
        return session != null
                && (!session.ttl().isZero() || state.kv().doomed().containsKey(sessionId));
    }

    @Override
    public List<Command<?>> review(Pass pass, Instant renewedAt) {
        KvTables.Doom doom = pass.state().kv().doomed().get(sessionId);
        if (doom != null) {
            return List.of(new KvCommand.EndSession(sessionId, doom.reason()));
        }
        Session session = requireNonNull(pass.state().kv().store().sessions().get(sessionId));
        return pass.now().isBefore(renewedAt.plus(session.patience()))
                ? List.of()
                : List.of(new KvCommand.EndSession(
                        sessionId, "it went unrenewed for twice its TTL of " + session.ttlText()));
    }

    @Override
    public long cause(ClusterState state) {
        KvTables.Doom doom = state.kv().doomed().get(sessionId);
        return doom != null
                ? doom.index()
                : state.stamp(Table.SESSION.row(sessionId)).createIndex();
    }
}
