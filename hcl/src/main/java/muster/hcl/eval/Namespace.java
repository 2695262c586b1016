package muster.hcl.eval;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.hcl.source.Diagnostic;
import muster.hcl.value.Budget;
import muster.hcl.value.Mapping;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

/** The values under {@code var} or {@code local}, each worked out when it is first needed. */
final class Namespace {
    private final String prefix;
    private final Budget budget;
    private final Map<String, Supplier<Value>> definitions = new LinkedHashMap<>();
    private final Map<String, Value> values = new HashMap<>();
    private final Set<String> underway = new LinkedHashSet<>();

    Namespace(String prefix, Budget budget) {
        this.prefix = prefix;
        this.budget = budget;
    }

    /** Keeps the first definition of a name. */
    void define(String name, Supplier<Value> definition) {
        definitions.putIfAbsent(name, definition);
    }

    void replace(String name, Value value) {
        values.put(name, value);
    }

    Value get(String name) {
        Value known = values.get(name);
        if (known != null) {
            return known;
        }
        Supplier<Value> definition = definitions.get(name);
        if (definition == null) {
            throw new ValueException(
                    Diagnostic.quote(prefix + "." + name) + " is not declared.",
                    budget.didYouMean(name, definitions.keySet()));
        }
        if (!underway.add(name)) {
            throw cycleThrough(name);
        }
        try {
            Value value = definition.get();
            values.put(name, value);
            return value;
        } finally {
            underway.remove(name);
        }
    }

    /** The whole namespace as one object, less whatever is asking for it. */
    Value asObject() {
        budget.spend(definitions.size());
        Map<String, Value> all = new HashMap<>();
        for (String name : definitions.keySet()) {
            budget.spendOnText(name.length());
            if (!underway.contains(name)) {
                all.put(name, get(name));
            }
        }
        return Mapping.object(all);
    }

    private ValueException cycleThrough(String name) {
        String cycle = Stream.concat(underway.stream().dropWhile(each -> !each.equals(name)), Stream.of(name))
                .map(each -> prefix + "." + each)
                .collect(Collectors.joining(" -> "));
        budget.spendOnText(cycle.length());
        return new ValueException("A value depends on itself: " + cycle + ".");
    }
}
