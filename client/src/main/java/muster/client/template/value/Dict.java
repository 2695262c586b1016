package muster.client.template.value;

import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A map with text keys, in their order. Templates may change it. */
public final class Dict {
    private final SortedMap<String, Object> entries = new TreeMap<>();
    private final Map<String, Function> methods = new HashMap<>();
    private final Object zero;

    public Dict() {
        this(Nil.NIL);
    }

    /** Makes a map in which an absent key reads as {@code zero}, as in a Go map whose values have one type. */
    public Dict(Object zero) {
        this.zero = zero;
    }

    public static Dict of(Map<String, ?> entries) {
        Dict dict = new Dict();
        dict.entries.putAll(entries);
        return dict;
    }

    public SortedMap<String, Object> entries() {
        return entries;
    }

    public Object get(String key) {
        return entries.getOrDefault(key, zero);
    }

    public boolean has(String key) {
        return entries.containsKey(key);
    }

    public Dict put(String key, Object value) {
        entries.put(key, value);
        return this;
    }

    /** A method hides an entry of the same name from {@code .Name}, but not from {@code index}. */
    public Dict withMethod(String name, Supplier<Object> result) {
        methods.put(name, Function.of(0, none -> result.get()));
        return this;
    }

    public @Nullable Function method(String name) {
        return methods.get(name);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Dict dict && entries.equals(dict.entries);
    }

    @Override
    public int hashCode() {
        return entries.hashCode();
    }
}
