package muster.hcl.value;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import muster.hcl.source.Diagnostic;

/** Converts a value to a type. Null suits every type. */
public final class Conversion {
    private final Budget budget;
    private final boolean unified;

    /** A type that is {@code unified} already fits all the elements, so there is nothing left open to settle. */
    private Conversion(Budget budget, boolean unified) {
        this.budget = budget;
        this.unified = unified;
    }

    /** The converted value, or a {@link ValueException} that names the part which does not convert. */
    public static Value convert(Value value, Type type, Budget budget) {
        return new Conversion(budget, false).to(value, type);
    }

    /** The values, each converted to the type that they share. */
    public static List<Value> unify(Collection<Value> values, Budget budget) {
        values.forEach(value -> budget.spendOnText(value.weight()));
        Type shared = Unification.of(values.stream().map(Type::of).toList());
        Conversion conversion = new Conversion(budget, true);
        return values.stream().map(value -> conversion.to(value, shared)).toList();
    }

    private Value to(Value value, Type type) {
        budget.spendOnText(value.depth() == 0 ? value.weight() : Value.BASE_WEIGHT);
        if (value.isNull()) {
            return value;
        } else if (type instanceof Type.Primitive primitive) {
            return switch (primitive) {
                case ANY -> value;
                case BOOL -> Value.of(value.asBool());
                case NUMBER -> Value.of(value.asNumber());
                case STRING -> value instanceof Value.Str ? value : Value.of(value.asString());
            };
        } else if (type instanceof Type.SequenceOf sequence) {
            return Sequence.of(sequence.kind(), alike(items(value, index -> sequence.element()), sequence.element()));
        } else if (type instanceof Type.TupleOf tuple) {
            if (value.asList().size() != tuple.elements().size()) {
                throw new ValueException("Expected %d elements, but found %d."
                        .formatted(tuple.elements().size(), value.asList().size()));
            }
            return Sequence.tuple(items(value, tuple.elements()::get));
        }
        return type instanceof Type.MapOf map ? toMap(value, map.element()) : toObject(value, (Type.ObjectOf) type);
    }

    private List<Value> items(Value sequence, IntFunction<Type> types) {
        List<Value> converted = new ArrayList<>();
        for (Value item : sequence.asList()) {
            try {
                converted.add(to(item, types.apply(converted.size())));
            } catch (ValueException e) {
                throw e.within("At [" + converted.size() + "]:");
            }
        }
        return converted;
    }

    private Value entry(String key, Value value, Type type) {
        try {
            return to(value, type);
        } catch (ValueException e) {
            throw e.within("At " + Diagnostic.quote(key) + ":");
        }
    }

    private Value toMap(Value value, Type element) {
        List<Value> converted = new ArrayList<>();
        value.asMap().forEach((key, item) -> converted.add(entry(key, item, element)));
        Iterator<Value> items = alike(converted, element).iterator();
        Map<String, Value> entries = new TreeMap<>();
        value.asMap().keySet().forEach(key -> entries.put(key, items.next()));
        return Mapping.of(Mapping.Kind.MAP, entries);
    }

    private Value toObject(Value value, Type.ObjectOf type) {
        Map<String, Value> given = value.asMap();
        Map<String, Value> attributes = new TreeMap<>();
        type.attributes().forEach((name, attributeType) -> {
            Value attribute = given.get(name);
            Value fallback = type.defaults().get(name);
            if (fallback != null && (attribute == null || attribute.isNull())) {
                budget.spendOnText(name.length() + fallback.weight());
                attributes.put(name, fallback);
            } else if (attribute == null) {
                throw new ValueException("The attribute " + Diagnostic.quote(name) + " is required.");
            } else {
                attributes.put(name, entry(name, attribute, attributeType));
            }
        });
        return Mapping.object(attributes);
    }

    /** The elements of a collection share one type, even where the constraint leaves it open. */
    private List<Value> alike(List<Value> items, Type element) {
        if (unified || items.size() < 2 || element == Type.Primitive.STRING || element == Type.Primitive.NUMBER) {
            return items;
        }
        return unify(items, budget);
    }
}
