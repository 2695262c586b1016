package muster.protocol.kv;

import java.util.List;
import java.util.Map;
import muster.protocol.entity.Circumstances;
import muster.protocol.entity.Command;
import muster.protocol.entity.Decision;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Refusal;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What can be asked of the keys and sessions. */
public sealed interface KvCommand extends Command<KvStore> {

    @Override
    default Class<KvStore> stateType() {
        return KvStore.class;
    }

    @Override
    default EntityId entity() {
        return KvStore.ENTITY;
    }

    /** Applies all of the operations, at one index, or none. */
    @Variant(900)
    record Transact(List<KvOperation> operations) implements KvCommand {
        public static Transact of(KvOperation... operations) {
            return new Transact(List.of(operations));
        }

        @Override
        public Decision<KvStore> decide(@Nullable KvStore state, Circumstances circumstances) {
            return new Transaction(KvStore.orEmpty(state), operations, circumstances).decision();
        }
    }

    @Variant(901)
    record CreateSession(Session session) implements KvCommand {
        public static final int MOST_SESSIONS = 100_000;

        @Override
        public Decision<KvStore> decide(@Nullable KvStore state, Circumstances circumstances) {
            Map<String, Session> sessions = KvStore.orEmpty(state).sessions();
            if (sessions.containsKey(session.id())) {
                return Decision.unchanged();
            }
            return sessions.size() < MOST_SESSIONS
                    ? Decision.emit(new KvEvent.SessionCreated(session))
                    : Decision.refuse(
                            Refusal.Code.NO_CAPACITY,
                            "the cluster has its limit of %d sessions".formatted(MOST_SESSIONS));
        }
    }

    @Variant(902)
    record EndSession(String id, String reason) implements KvCommand {
        @Override
        public Decision<KvStore> decide(@Nullable KvStore state, Circumstances circumstances) {
            return state == null || !state.sessions().containsKey(id)
                    ? Decision.unchanged()
                    : Decision.emit(new KvEvent.SessionEnded(
                            id,
                            reason,
                            circumstances.now(),
                            List.copyOf(state.locksOf(id).keySet())));
        }
    }
}
