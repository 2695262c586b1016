package muster.client.template.language;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variables of one block, inside those of the blocks around it. */
final class Scope<T> {
    private final @Nullable Scope<T> outer;
    private final Map<String, T> variables = new HashMap<>();

    /** Makes the scope of a whole template, which has only {@code $}. */
    Scope(T root) {
        outer = null;
        variables.put("$", root);
    }

    private Scope(Scope<T> outer, Map<String, T> initial) {
        this.outer = outer;
        variables.putAll(initial);
    }

    Scope<T> inner() {
        return new Scope<>(this, Map.of());
    }

    void declare(String name, T value) {
        variables.put(name, value);
    }

    void assign(String name, T value) {
        requireNonNullElse(holderOf(name), this).declare(name, value);
    }

    @Nullable
    T find(String name) {
        Scope<T> holder = holderOf(name);
        return holder == null ? null : holder.variables.get(name);
    }

    private @Nullable Scope<T> holderOf(String name) {
        Scope<T> scope = this;
        while (scope != null && !scope.variables.containsKey(name)) {
            scope = scope.outer;
        }
        return scope;
    }
}
