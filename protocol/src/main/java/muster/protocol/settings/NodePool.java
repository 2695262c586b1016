package muster.protocol.settings;

import java.util.SortedMap;

/** A pool that an operator has described. Pools also exist by being named by a node. */
public record NodePool(String name, String description, SortedMap<String, String> meta) {
    public static final String DEFAULT = "default";
    public static final String ALL = "all";
}
