package muster.protocol.row;

import org.pcollections.PSortedMap;

/** Slices of sorted maps. */
public final class Ranges {
    private Ranges() {}

    public static <V> PSortedMap<String, V> startingWith(PSortedMap<String, V> map, String prefix) {
        return prefix.isEmpty() ? map : map.subMap(prefix, true, prefix + Character.MAX_VALUE, true);
    }
}
