package muster.http.query;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/**
 * How to find and show the thing in one row of a table. Queries are equal only if made by the same instance, so each is
 * a constant.
 *
 * @param what the word for the thing in a 404
 */
public record Lookup<T>(Table table, String what, Finder<T> finder, BiFunction<ClusterState, T, ObjectNode> render) {
    @FunctionalInterface
    public interface Finder<T> {
        @Nullable
        T find(ClusterState state, String key);
    }

    public Query of(String key) {
        return new OneRow(this, key);
    }

    /** Null if the state has no such thing. */
    public @Nullable ObjectNode show(ClusterState state, String key) {
        T thing = finder.find(state, key);
        return thing == null ? null : render.apply(state, thing);
    }

    private record OneRow(Lookup<?> lookup, String key) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(lookup.table().row(key));
        }

        @Override
        public Answer answer(ClusterState state) {
            return Answer.of(lookup.show(state, key), lookup.what(), Function.identity());
        }
    }
}
