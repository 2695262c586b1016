package muster.client.template.language;

import java.util.HashMap;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import muster.client.template.value.Function;
import org.jspecify.annotations.Nullable;

/** Functions by name, which may add to those of another library. The language's own need not be in it. */
public final class Library {
    private final @Nullable Library base;
    private final Map<String, Function> functions = new HashMap<>();
    private final Map<String, String> refusals = new HashMap<>();

    public Library(@Nullable Library base) {
        this.base = base;
    }

    public void add(String name, int arguments, Function.Body body) {
        add(name, arguments, arguments, body);
    }

    public void add(String name, int leastArguments, int mostArguments, Function.Body body) {
        add(name, new Function(leastArguments, mostArguments, body));
    }

    public void add(String name, Function function) {
        functions.put(name, function);
    }

    /** Has a template that names the function fail with this reason. */
    public void refuse(String name, String reason) {
        refusals.put(name, reason);
    }

    public @Nullable Function find(String name) {
        Function function = functions.get(name);
        return function == null && base != null ? base.find(name) : function;
    }

    @Nullable
    String refusal(String name) {
        String reason = refusals.get(name);
        return reason == null && base != null ? base.refusal(name) : reason;
    }

    public SortedSet<String> names() {
        SortedSet<String> names = base == null ? new TreeSet<>() : base.names();
        names.addAll(functions.keySet());
        return names;
    }
}
