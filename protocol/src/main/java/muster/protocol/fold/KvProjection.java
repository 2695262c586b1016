package muster.protocol.fold;

import static java.util.Objects.requireNonNull;

import java.util.List;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.entity.Event;
import muster.protocol.kv.KvEvent;
import muster.protocol.kv.KvStore;
import muster.protocol.kv.Session;
import muster.protocol.row.Ranges;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.view.CatalogTables;
import muster.protocol.view.KvTables;
import org.jspecify.annotations.Nullable;

/** Folds the events of keys and sessions into the view. */
final class KvProjection {
    private KvProjection() {}

    static boolean apply(Draft draft, Event<?> event, List<Row> rows) {
        KvStore before = draft.kv;
        KvStore after = (KvStore) requireNonNull(event.evolveAny(before));
        draft.kv = after;
        if (event instanceof KvEvent.KeysChanged change) {
            // A key that is deleted and written again in one transaction is a new row.
            change.deletedTrees()
                    .forEach(prefix -> before.startingWith(prefix)
                            .forEach(entry -> draft.stamp(Table.KEY.row(entry.key()), false)));
            change.deleted().forEach(key -> draft.stamp(Table.KEY.row(key), false));
        }
        for (Row row : rows) {
            if (row.table() == Table.KEY) {
                draft.stamp(row, after.entries().containsKey(row.key()));
            } else {
                session(
                        draft,
                        row,
                        before.sessions().get(row.key()),
                        after.sessions().get(row.key()));
            }
        }
        return true;
    }

    private static void session(Draft draft, Row row, @Nullable Session earlier, @Nullable Session session) {
        if (earlier != null) {
            draft.sessionsByNode = draft.sessionsByNode.minus(underNode(earlier));
        }
        draft.stamp(row, session != null);
        if (session == null) {
            draft.doomedSessions = draft.doomedSessions.minus(row.key());
            draft.stamp(Table.SESSION_DOOM.row(row.key()), false);
        } else {
            draft.sessionsByNode = draft.sessionsByNode.plus(underNode(session), session.id());
            examine(draft, session);
        }
    }

    private static String underNode(Session session) {
        return Row.compound(CatalogNode.keyOf(session.node()), session.id());
    }

    /** To be called when a node has gone, or one of its checks has gone or turned critical. */
    static void examineSessionsOf(Draft draft, String nodeKey) {
        for (String id : Ranges.startingWith(draft.sessionsByNode, Row.compound(nodeKey, ""))
                .values()) {
            examine(draft, requireNonNull(draft.kv.sessions().get(id)));
        }
    }

    private static void examine(Draft draft, Session session) {
        String objection = CatalogTables.objectionTo(session, draft.listedNodes.get(CatalogNode.keyOf(session.node())));
        if (objection != null && !draft.doomedSessions.containsKey(session.id())) {
            draft.doomedSessions = draft.doomedSessions.plus(session.id(), new KvTables.Doom(objection, draft.index));
            draft.touch(Table.SESSION_DOOM.row(session.id()));
        }
    }
}
