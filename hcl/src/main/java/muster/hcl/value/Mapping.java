package muster.hcl.value;

import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An object or a map, sorted by key. */
public final class Mapping implements Value {
    public enum Kind {
        OBJECT,
        MAP
    }

    private final Kind kind;
    private final SortedMap<String, Value> entries;
    private final long weight;
    private final int depth;

    private Mapping(Kind kind, SortedMap<String, Value> entries) {
        this.kind = kind;
        this.entries = Collections.unmodifiableSortedMap(entries);
        long keys = entries.keySet().stream()
                .mapToLong(key -> BASE_WEIGHT + (long) key.length())
                .sum();
        this.weight = Sizes.checked(keys + Sizes.weightOf(entries.values()));
        this.depth = Sizes.depthAround(entries.values());
    }

    public static Mapping of(Kind kind, Map<String, ? extends Value> entries) {
        SortedMap<String, Value> sorted = new TreeMap<>(Graphemes.ORDER);
        sorted.putAll(entries);
        return new Mapping(kind, sorted);
    }

    public static Mapping object(Map<String, ? extends Value> entries) {
        return of(Kind.OBJECT, entries);
    }

    public Kind kind() {
        return kind;
    }

    @Override
    public SortedMap<String, Value> asMap() {
        return entries;
    }

    @Override
    public String describe() {
        return kind == Kind.MAP ? "a map" : "an object";
    }

    @Override
    public long weight() {
        return weight;
    }

    @Override
    public int depth() {
        return depth;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Mapping that && kind == that.kind && entries.equals(that.entries);
    }

    @Override
    public int hashCode() {
        return entries.hashCode();
    }

    @Override
    public String toString() {
        return kind + entries.toString();
    }
}
