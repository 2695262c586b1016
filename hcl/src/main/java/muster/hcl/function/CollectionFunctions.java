package muster.hcl.function;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import muster.hcl.value.Conversion;
import muster.hcl.value.Elements;
import muster.hcl.value.Graphemes;
import muster.hcl.value.Mapping;
import muster.hcl.value.Sequence;
import muster.hcl.value.Type;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;
import muster.hcl.value.ValueOrder;

final class CollectionFunctions {
    private CollectionFunctions() {}

    static List<Builtin> all() {
        return List.of(
                Builtin.of("length", 1, CollectionFunctions::length).quick(),
                Builtin.of("element", 2, CollectionFunctions::element).quick(),
                Builtin.of("index", 2, arguments -> Elements.at(arguments.get(0), arguments.get(1), arguments.budget()))
                        .quick(),
                Builtin.of("lookup", 3, CollectionFunctions::lookup).quick(),
                Builtin.of(
                        "contains", 2, arguments -> Value.of(arguments.list(0).contains(arguments.get(1)))),
                Builtin.atLeast("coalesce", 1, CollectionFunctions::coalesce),
                Builtin.atLeast("coalescelist", 1, CollectionFunctions::coalesceList),
                Builtin.of("compact", 1, CollectionFunctions::compact),
                Builtin.atLeast("concat", 1, CollectionFunctions::concat),
                Builtin.of("distinct", 1, CollectionFunctions::distinct),
                Builtin.of("flatten", 1, arguments -> Sequence.tuple(flatten(arguments.list(0), new ArrayList<>()))),
                Builtin.of("chunklist", 2, CollectionFunctions::chunks),
                Builtin.of("slice", 3, CollectionFunctions::slice),
                Builtin.of("reverse", 1, CollectionFunctions::reverse),
                Builtin.of(
                        "sort",
                        1,
                        arguments -> Sequence.ofStrings(arguments.strings(0).stream()
                                .sorted(Graphemes.ORDER)
                                .toList())),
                Builtin.of(
                        "keys",
                        1,
                        arguments -> like(
                                arguments.get(0),
                                arguments.map(0).keySet().stream()
                                        .map(Value::of)
                                        .toList())),
                Builtin.of(
                        "values",
                        1,
                        arguments -> like(arguments.get(0), arguments.map(0).values())),
                Builtin.atLeast("merge", 0, CollectionFunctions::merge),
                Builtin.of("zipmap", 2, CollectionFunctions::zip));
    }

    /** Whether all the elements of a collection have one type. */
    private static boolean isUniform(Value collection) {
        return (collection instanceof Sequence sequence && sequence.kind() != Sequence.Kind.TUPLE)
                || (collection instanceof Mapping mapping && mapping.kind() == Mapping.Kind.MAP);
    }

    private static Value like(Value origin, Collection<Value> items) {
        return isUniform(origin) ? Sequence.list(items) : Sequence.tuple(items);
    }

    private static Value length(Arguments arguments) {
        Value collection = arguments.get(0);
        if (collection instanceof Value.Str) {
            throw new ValueException("A string is not a collection.", "Use strlen().");
        }
        return Value.of(
                collection instanceof Mapping
                        ? collection.asMap().size()
                        : arguments.list(0).size());
    }

    private static Value element(Arguments arguments) {
        List<Value> items = arguments.list(0);
        if (items.isEmpty()) {
            throw new ValueException("An empty list has no element.");
        }
        return items.get(Math.floorMod(arguments.as(1, Value::asLong), items.size()));
    }

    private static Value lookup(Arguments arguments) {
        arguments.budget().spendOn(arguments.get(1));
        SortedMap<String, Value> entries = arguments.map(0);
        Value found = entries.get(arguments.string(1));
        if (found != null) {
            return found;
        }
        if (!isUniform(arguments.get(0)) || entries.isEmpty()) {
            return arguments.get(2);
        }
        Type element =
                Type.of(arguments.budget().spendOn(entries.values().iterator().next()));
        return element instanceof Type.Primitive
                ? arguments.as(2, fallback -> Conversion.convert(fallback, element, arguments.budget()))
                : arguments.get(2);
    }

    private static Value coalesce(Arguments arguments) {
        return arguments.unify(arguments.values()).stream()
                .filter(value -> !value.isNull())
                .findFirst()
                .orElseThrow(() -> new ValueException("Every argument is null."));
    }

    private static Value coalesceList(Arguments arguments) {
        for (int i = 0; i < arguments.count(); i++) {
            if (!arguments.get(i).isNull() && !arguments.list(i).isEmpty()) {
                return arguments.get(i);
            }
        }
        throw new ValueException("Every list is empty.");
    }

    private static Value compact(Arguments arguments) {
        return Sequence.ofStrings(arguments.list(0).stream()
                .filter(item -> !item.isNull())
                .map(Value::asString)
                .filter(text -> !text.isEmpty())
                .toList());
    }

    private static Value concat(Arguments arguments) {
        List<Value> items = arguments.from(0, arguments::list).stream()
                .flatMap(List::stream)
                .toList();
        if (arguments.values().stream().allMatch(CollectionFunctions::isUniform)) {
            try {
                return Sequence.list(arguments.unify(items));
            } catch (ValueException e) {
                // Lists of unlike types still join, as a tuple.
                return Sequence.tuple(items);
            }
        }
        return Sequence.tuple(items);
    }

    private static Value distinct(Arguments arguments) {
        Set<Value> seen = new TreeSet<>(ValueOrder.INSTANCE);
        return Sequence.list(
                arguments.unify(arguments.list(0)).stream().filter(seen::add).toList());
    }

    private static List<Value> flatten(List<Value> items, List<Value> flat) {
        for (Value item : items) {
            if (item instanceof Sequence) {
                flatten(item.asList(), flat);
            } else {
                flat.add(item);
            }
        }
        return flat;
    }

    private static Value chunks(Arguments arguments) {
        List<Value> items = arguments.unify(arguments.list(0));
        int size = arguments.natural(1) == 0 ? items.size() : Math.min(arguments.natural(1), items.size());
        List<Value> chunks = new ArrayList<>();
        for (int start = 0; start < items.size(); start += size) {
            chunks.add(Sequence.list(items.subList(start, Math.min(start + size, items.size()))));
        }
        return Sequence.list(chunks);
    }

    private static Value slice(Arguments arguments) {
        List<Value> items = arguments.list(0);
        int start = arguments.natural(1);
        int end = arguments.natural(2);
        if (start > end || end > items.size()) {
            throw new ValueException(
                    "A list of %d elements has no slice from %d to %d.".formatted(items.size(), start, end));
        }
        return like(arguments.get(0), items.subList(start, end));
    }

    /** Nomad documents this for lists and implements it for strings, so it takes both. */
    private static Value reverse(Arguments arguments) {
        if (!(arguments.get(0) instanceof Sequence)) {
            return StringFunctions.reversed(arguments);
        }
        List<Value> items = new ArrayList<>(arguments.list(0));
        Collections.reverse(items);
        return like(arguments.get(0), items);
    }

    private static Value merge(Arguments arguments) {
        Map<String, Value> merged = new HashMap<>();
        for (int i = 0; i < arguments.count(); i++) {
            if (!arguments.get(i).isNull()) {
                merged.putAll(arguments.map(i));
            }
        }
        boolean uniform = arguments.count() > 0
                && arguments.values().stream().allMatch(CollectionFunctions::isUniform)
                && merged.values().stream().map(Type::of).distinct().limit(2).count() <= 1;
        return Mapping.of(uniform ? Mapping.Kind.MAP : Mapping.Kind.OBJECT, merged);
    }

    private static Value zip(Arguments arguments) {
        List<String> keys = arguments.strings(0);
        List<Value> values = arguments.list(1);
        if (keys.size() != values.size()) {
            throw new ValueException("There are %d keys but %d values.".formatted(keys.size(), values.size()));
        }
        Map<String, Value> entries = new HashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            entries.put(keys.get(i), values.get(i));
        }
        return Mapping.of(isUniform(arguments.get(1)) ? Mapping.Kind.MAP : Mapping.Kind.OBJECT, entries);
    }
}
