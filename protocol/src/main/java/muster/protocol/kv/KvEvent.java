package muster.protocol.kv;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.entity.Ids;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What happens to keys and sessions. */
public sealed interface KvEvent extends Event<KvStore> {

    @Override
    default Class<KvStore> stateType() {
        return KvStore.class;
    }

    /** One transaction. The deletions come first. A tree is named by its prefix alone, so it may be of any size. */
    @Variant(900)
    record KeysChanged(List<String> deletedTrees, List<String> deleted, List<KvEntry> written) implements KvEvent {
        @Override
        public KvStore evolve(@Nullable KvStore state) {
            KvStore store = KvStore.orEmpty(state);
            for (String prefix : deletedTrees) {
                store = store.withoutTree(prefix);
            }
            for (String key : deleted) {
                store = store.without(key);
            }
            for (KvEntry entry : written) {
                store = store.with(entry);
            }
            return store;
        }

        @Override
        public List<Row> touches(EntityId entity) {
            List<Row> rows = new ArrayList<>(deleted.size() + written.size());
            deleted.forEach(key -> rows.add(Table.KEY.row(key)));
            written.forEach(entry -> rows.add(Table.KEY.row(entry.key())));
            return rows;
        }

        @Override
        public String summary() {
            return Stream.of(
                            deletedTrees.stream().map(prefix -> "deleted " + prefix + "*"),
                            deleted.stream().map(key -> "deleted " + key),
                            written.stream().map(entry -> "wrote " + entry.key()))
                    .flatMap(changes -> changes)
                    .collect(Collectors.joining(", "));
        }
    }

    @Variant(901)
    record SessionCreated(Session session) implements KvEvent {
        @Override
        public KvStore evolve(@Nullable KvStore state) {
            return KvStore.orEmpty(state).with(session);
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(Table.SESSION.row(session.id()));
        }

        @Override
        public String summary() {
            return "session %s created on node %s".formatted(Ids.brief(session.id()), session.node());
        }
    }

    /** A session's end, which releases or deletes the keys that it held. */
    @Variant(902)
    record SessionEnded(String id, String reason, Instant at, List<String> held) implements KvEvent {
        @Override
        public KvStore evolve(@Nullable KvStore state) {
            return requireNonNull(state).ending(requireNonNull(state.sessions().get(id)), at);
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return Stream.concat(Stream.of(Table.SESSION.row(id)), held.stream().map(Table.KEY::row))
                    .toList();
        }

        @Override
        public String summary() {
            return "session %s ended, holding %d keys: %s".formatted(Ids.brief(id), held.size(), reason);
        }
    }
}
