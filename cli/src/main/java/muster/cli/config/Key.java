package muster.cli.config;

import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import muster.hcl.value.Mapping;
import muster.hcl.value.Sequence;
import muster.hcl.value.Value;

/**
 * One setting that Muster honours.
 *
 * @param path its blocks and its name, joined by dots
 * @param reader checks and converts a value, or throws {@link ValueException}
 */
public record Key<T>(String path, Function<Value, T> reader, T fallback, Merge merge) {
    /** What a later file's value does to an earlier one's. */
    enum Merge {
        REPLACE,
        APPEND,
        BY_NAME,
        /** Appends too, and is written as any number of blocks. */
        BLOCKS
    }

    Value merged(Value earlier, Value later) {
        return switch (merge) {
            case REPLACE -> later;
            case APPEND, BLOCKS ->
                Sequence.list(Stream.concat(earlier.asList().stream(), later.asList().stream())
                        .distinct()
                        .toList());
            case BY_NAME -> {
                SortedMap<String, Value> both = new TreeMap<>(earlier.asMap());
                both.putAll(later.asMap());
                yield Mapping.object(both);
            }
        };
    }
}
