package muster.http.consul.kv;

import static muster.protocol.acl.Capability.READ;

import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Comparator;
import java.util.List;
import muster.http.edge.Body;
import muster.http.json.Json;
import muster.http.query.Answer;
import muster.http.query.Query;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.kv.KvEntry;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;

/** The reads of keys. */
public final class KvQueries {
    private KvQueries() {}

    private interface OfKey extends Query {
        String key();

        Answer found(ClusterState state, KvEntry entry);

        @Override
        default List<Scope> scopes() {
            return List.of(Table.KEY.row(key()));
        }

        @Override
        default Answer answer(ClusterState state) {
            KvEntry entry = state.kv().store().entries().get(key());
            return entry == null ? Answer.absent("key") : found(state, entry);
        }
    }

    /** One key, in a list of one. */
    record Listed(String key) implements OfKey {
        @Override
        public Answer found(ClusterState state, KvEntry entry) {
            return Answer.of(Json.array().add(KvJson.entry(state, entry)));
        }
    }

    /** One key, as a watch gets it. */
    public record Bare(String key) implements OfKey {
        @Override
        public Answer found(ClusterState state, KvEntry entry) {
            return Answer.of(KvJson.entry(state, entry));
        }
    }

    /** A key's value alone, which need not be JSON. */
    record Raw(String key) implements OfKey {
        @Override
        public Answer found(ClusterState state, KvEntry entry) {
            return new Answer(true, Body.owning(entry.value().toArray()), "");
        }
    }

    public record Tree(String prefix, Permissions may) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.KEY.startingWith(prefix));
        }

        @Override
        public Answer answer(ClusterState state) {
            List<KvEntry> entries = state.kv().store().startingWith(prefix).stream()
                    .filter(entry -> may.allows(Realm.KEY, entry.key(), READ))
                    .sorted(Comparator.comparing(KvEntry::key, KvJson.BYTE_ORDER))
                    .toList();
            return entries.isEmpty()
                    ? Answer.absent("key")
                    : Answer.list(entries.stream().map(entry -> KvJson.entry(state, entry)));
        }
    }

    /** The names under a prefix, each cut after the first separator that follows the prefix. */
    record Names(String prefix, String separator, Permissions may) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.KEY.startingWith(prefix));
        }

        @Override
        public Answer answer(ClusterState state) {
            List<String> names = state.kv().store().startingWith(prefix).stream()
                    .filter(entry -> may.allows(Realm.KEY, entry.key(), READ))
                    .map(entry -> cut(entry.key()))
                    .distinct()
                    .sorted(KvJson.BYTE_ORDER)
                    .toList();
            return names.isEmpty() && !prefix.isEmpty()
                    ? Answer.absent("key")
                    : Answer.list(names.stream().map(TextNode::valueOf));
        }

        private String cut(String key) {
            int at = separator.isEmpty() ? -1 : key.indexOf(separator, prefix.length());
            return at < 0 ? key : key.substring(0, at + separator.length());
        }
    }
}
