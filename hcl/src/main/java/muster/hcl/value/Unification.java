package muster.hcl.value;

import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.hcl.value.Type.Primitive;

/** Finds the one type that several can all be converted to. */
final class Unification {
    private Unification() {}

    /** @throws ValueException if there is none */
    static Type of(Collection<Type> all) {
        List<Type> types = all.stream().filter(type -> type != Primitive.ANY).toList();
        if (types.size() <= 1) {
            return types.isEmpty() ? Primitive.ANY : types.get(0);
        }
        if (types.stream().allMatch(Primitive.class::isInstance)) {
            if (types.contains(Primitive.STRING)) {
                return Primitive.STRING;
            }
            if (types.stream().distinct().count() == 1) {
                return types.get(0);
            }
        } else if (types.stream().allMatch(type -> type instanceof Type.TupleOf || type instanceof Type.SequenceOf)) {
            return sequences(types);
        } else if (types.stream().allMatch(type -> type instanceof Type.ObjectOf || type instanceof Type.MapOf)) {
            return mappings(types);
        }
        String names = types.stream().map(Unification::name).distinct().collect(Collectors.joining(" and "));
        throw new ValueException("There is no type that fits " + names + " alike.");
    }

    private static Type sequences(List<Type> types) {
        List<List<Type>> rows = types.stream().map(Unification::parts).toList();
        if (types.stream().allMatch(Type.TupleOf.class::isInstance)
                && rows.stream().allMatch(row -> row.size() == rows.get(0).size())) {
            return new Type.TupleOf(columns(rows));
        }
        List<Sequence.Kind> kinds = types.stream()
                .flatMap(type -> type instanceof Type.SequenceOf sequence ? Stream.of(sequence.kind()) : Stream.empty())
                .toList();
        boolean set = !kinds.isEmpty() && !kinds.contains(Sequence.Kind.LIST);
        return new Type.SequenceOf(set ? Sequence.Kind.SET : Sequence.Kind.LIST, allCells(rows));
    }

    private static Type mappings(List<Type> types) {
        List<List<Type>> rows = types.stream().map(Unification::parts).toList();
        if (types.get(0) instanceof Type.ObjectOf first
                && types.stream()
                        .allMatch(type -> type instanceof Type.ObjectOf object
                                && object.attributes()
                                        .keySet()
                                        .equals(first.attributes().keySet()))) {
            Iterator<Type> columns = columns(rows).iterator();
            SortedMap<String, Type> attributes = new TreeMap<>();
            first.attributes().keySet().forEach(name -> attributes.put(name, columns.next()));
            return new Type.ObjectOf(attributes, Collections.emptySortedMap());
        }
        return new Type.MapOf(allCells(rows));
    }

    private static List<Type> columns(List<List<Type>> rows) {
        return IntStream.range(0, rows.get(0).size())
                .mapToObj(column -> of(rows.stream().map(row -> row.get(column)).toList()))
                .toList();
    }

    private static Type allCells(List<List<Type>> rows) {
        return of(rows.stream().flatMap(List::stream).toList());
    }

    private static List<Type> parts(Type type) {
        if (type instanceof Type.TupleOf tuple) {
            return tuple.elements();
        } else if (type instanceof Type.ObjectOf object) {
            return List.copyOf(object.attributes().values());
        } else if (type instanceof Type.SequenceOf sequence) {
            return List.of(sequence.element());
        }
        return type instanceof Type.MapOf map ? List.of(map.element()) : List.of();
    }

    private static String name(Type type) {
        if (type instanceof Primitive primitive) {
            return "a " + primitive.name().toLowerCase(Locale.ROOT);
        }
        return type instanceof Type.TupleOf || type instanceof Type.SequenceOf ? "a list" : "a map";
    }
}
