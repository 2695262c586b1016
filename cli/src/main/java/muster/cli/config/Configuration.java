package muster.cli.config;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import muster.hcl.value.Value;
import muster.protocol.spec.ConfigValue;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** The settings that files and flags gave, merged in order. Each value has passed its key's check. */
public final class Configuration {
    public static final Configuration EMPTY = new Configuration(TreePMap.empty());

    private final PSortedMap<String, Value> values;

    private Configuration(PSortedMap<String, Value> values) {
        this.values = values;
    }

    public <T> T get(Key<T> key) {
        Value value = values.get(key.path());
        return value == null ? key.fallback() : key.reader().apply(value);
    }

    /** The entries of a key that holds blocks, before they are decoded. */
    public List<ConfigValue> written(Key<?> key) {
        Value value = values.get(key.path());
        return value == null ? List.of() : Readers.each(entry -> entry).apply(value);
    }

    /** The paths of the settings that were given in a block. */
    public List<String> givenIn(String block) {
        return values.keySet().stream()
                .filter(path -> path.startsWith(block + "."))
                .toList();
    }

    /**
     * Merges one more value. As in Nomad, null and the empty string say nothing.
     *
     * @throws ValueException if it does not suit the key
     */
    public Configuration with(Key<?> key, Value value) {
        if (value.isNull() || value.equals(Value.of(""))) {
            return this;
        }
        requireNonNull(key.reader().apply(value));
        Value earlier = values.get(key.path());
        return new Configuration(values.plus(key.path(), earlier == null ? value : key.merged(earlier, value)));
    }

    public Configuration without(Key<?> key) {
        return taking(key, EMPTY);
    }

    /** This configuration with one key as the other has it. */
    Configuration taking(Key<?> key, Configuration other) {
        Value theirs = other.values.get(key.path());
        return new Configuration(theirs == null ? values.minus(key.path()) : values.plus(key.path(), theirs));
    }

    /** The keys whose meaning differs; spelling a default out, or "60s" for "1m", is no change. */
    public List<Key<?>> differencesFrom(Configuration other) {
        return Keys.byPath().values().stream()
                .filter(key -> !Objects.equals(get(key), other.get(key)))
                .toList();
    }
}
