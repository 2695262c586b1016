package muster.protocol.row;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;

/**
 * An immutable map while entries are folded. A key is written many times over, and often removed soon after, so only
 * what is left of the changes is copied into the tree.
 */
public final class MapDraft<K, V> {
    private final PSortedMap<K, V> earlier;
    /** Null stands for the removal of an earlier key. */
    private final Map<K, @Nullable V> changed = new HashMap<>();

    public MapDraft(PSortedMap<K, V> earlier) {
        this.earlier = earlier;
    }

    public @Nullable V get(K key) {
        V value = changed.get(key);
        return value != null || changed.containsKey(key) ? value : earlier.get(key);
    }

    public V getOrDefault(K key, V otherwise) {
        V value = get(key);
        return value == null ? otherwise : value;
    }

    public boolean containsKey(K key) {
        return get(key) != null;
    }

    /** Puts the value, or removes the key if there is none. */
    public void set(K key, @Nullable V value) {
        if (value != null || earlier.containsKey(key)) {
            changed.put(key, value);
        } else {
            changed.remove(key);
        }
    }

    public PSortedMap<K, V> build() {
        if (changed.isEmpty()) {
            return earlier;
        }
        PSortedMap<K, V> built = earlier;
        for (Map.Entry<K, @Nullable V> change : changed.entrySet()) {
            V value = change.getValue();
            built = value == null ? built.minus(change.getKey()) : built.plus(change.getKey(), value);
        }
        return built;
    }
}
