package muster.hcl.value;

import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import muster.hcl.source.Diagnostic;

/** Looks into collections. */
public final class Elements {
    private Elements() {}

    /** The element of a list at an index, or of a map under a key. */
    public static Value at(Value collection, Value key, Budget budget) {
        budget.spendOn(key);
        if (collection instanceof Mapping) {
            return under(collection.asMap(), key.asString(), budget);
        }
        if (!(collection instanceof Sequence sequence)) {
            throw new ValueException("Cannot look up %s in %s.".formatted(key.describe(), collection.describe()));
        }
        if (sequence.kind() == Sequence.Kind.SET) {
            throw new ValueException("The elements of a set have no index.", "Make it a list: [for x in set : x].");
        }
        long index = key.asLong();
        List<Value> items = sequence.asList();
        if (index < 0 || index >= items.size()) {
            throw new ValueException("The index %d is outside a list of %d elements.".formatted(index, items.size()));
        }
        return items.get((int) index);
    }

    /** Visits each key and value. A list's keys are its indexes, and a set's are its elements. */
    public static void forEach(Value collection, BiConsumer<Value, Value> visitor) {
        if (collection instanceof Mapping) {
            collection.asMap().forEach((key, value) -> visitor.accept(Value.of(key), value));
        } else if (collection instanceof Sequence sequence) {
            long index = 0;
            for (Value item : sequence.asList()) {
                visitor.accept(sequence.kind() == Sequence.Kind.SET ? item : Value.of(index++), item);
            }
        } else {
            throw collection.unsuitable("a list or a map");
        }
    }

    private static Value under(Map<String, Value> entries, String key, Budget budget) {
        Value value = entries.get(key);
        if (value == null) {
            throw new ValueException(
                    "There is no attribute or key " + Diagnostic.quote(key) + ".",
                    budget.didYouMean(key, entries.keySet()));
        }
        return value;
    }
}
