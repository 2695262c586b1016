package muster.hcl.value;

import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** A type constraint, or the type of a value. Null and the elements of an empty collection have the type any. */
public sealed interface Type {
    enum Primitive implements Type {
        ANY,
        BOOL,
        NUMBER,
        STRING
    }

    /** A list or a set. */
    record SequenceOf(Sequence.Kind kind, Type element) implements Type {}

    record MapOf(Type element) implements Type {}

    record TupleOf(List<Type> elements) implements Type {}

    /** An attribute may be left out if it has a default, which may be null. */
    record ObjectOf(SortedMap<String, Type> attributes, SortedMap<String, Value> defaults) implements Type {}

    static Type of(Value value) {
        if (value instanceof Sequence sequence) {
            List<Type> elements = value.asList().stream().map(Type::of).toList();
            return sequence.kind() == Sequence.Kind.TUPLE
                    ? new TupleOf(elements)
                    : new SequenceOf(sequence.kind(), Unification.of(elements));
        }
        if (value instanceof Mapping mapping) {
            SortedMap<String, Type> attributes = new TreeMap<>();
            value.asMap().forEach((name, attribute) -> attributes.put(name, of(attribute)));
            return mapping.kind() == Mapping.Kind.OBJECT
                    ? new ObjectOf(attributes, Collections.emptySortedMap())
                    : new MapOf(Unification.of(attributes.values()));
        }
        if (value instanceof Value.Str) {
            return Primitive.STRING;
        }
        if (value instanceof Value.Num) {
            return Primitive.NUMBER;
        }
        return value.isNull() ? Primitive.ANY : Primitive.BOOL;
    }
}
