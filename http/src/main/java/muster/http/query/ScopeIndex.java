package muster.http.query;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import muster.protocol.row.Row;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;

/** Finds what listens to a row, at a cost that does not grow with the listeners of other rows. Not thread-safe. */
final class ScopeIndex<T> {
    private final Map<Row, Set<T>> byRow = new HashMap<>();
    private final Map<Table, NavigableMap<String, Set<T>>> byPrefix = new EnumMap<>(Table.class);

    void add(Scope scope, T listener) {
        Set<T> listeners = scope instanceof Scope.Prefix range
                ? prefixesOf(range.table()).computeIfAbsent(range.prefix(), prefix -> new HashSet<>())
                : byRow.computeIfAbsent((Row) scope, row -> new HashSet<>());
        listeners.add(listener);
    }

    void remove(Scope scope, T listener) {
        if (scope instanceof Scope.Prefix range) {
            remove(prefixesOf(range.table()), range.prefix(), listener);
        } else {
            remove(byRow, (Row) scope, listener);
        }
    }

    private <K> void remove(Map<K, Set<T>> map, K key, T listener) {
        map.computeIfPresent(
                key, (same, listeners) -> listeners.remove(listener) && listeners.isEmpty() ? null : listeners);
    }

    void collect(Row row, Set<T> found) {
        found.addAll(byRow.getOrDefault(row, Set.of()));
        NavigableMap<String, Set<T>> prefixes = prefixesOf(row.table());
        // Every prefix of the key sorts at or before it, so walk down, skipping the ranges that cannot hold one.
        Map.Entry<String, Set<T>> candidate = prefixes.floorEntry(row.key());
        while (candidate != null) {
            String prefix = candidate.getKey();
            if (row.key().startsWith(prefix)) {
                found.addAll(candidate.getValue());
                candidate = prefixes.lowerEntry(prefix);
            } else {
                candidate = prefixes.floorEntry(commonStart(prefix, row.key()));
            }
        }
    }

    private static String commonStart(String one, String other) {
        return one.substring(0, Arrays.mismatch(one.toCharArray(), other.toCharArray()));
    }

    private NavigableMap<String, Set<T>> prefixesOf(Table table) {
        return byPrefix.computeIfAbsent(table, absent -> new TreeMap<>());
    }
}
