package muster.protocol.spec.driver;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.protocol.spec.ConfigValue;
import muster.protocol.text.Durations;
import org.jspecify.annotations.Nullable;

/** Reads a driver's {@code config}, or a block within it, that has passed its {@link ConfigSchema}. */
public record ConfigBlock(SortedMap<String, ConfigValue> values) {
    public static final ConfigBlock EMPTY = new ConfigBlock(Collections.emptySortedMap());

    public boolean has(String key) {
        return !(value(key) instanceof ConfigValue.Null);
    }

    /** Empty if absent. */
    public String text(String key) {
        return text(key, "");
    }

    public String text(String key, String otherwise) {
        String text = value(key).asText();
        return text == null || text.isEmpty() ? otherwise : text;
    }

    public boolean flag(String key) {
        return text(key).equals("true");
    }

    /** Zero if absent. */
    public long number(String key) {
        return Long.parseLong(text(key, "0"));
    }

    public Duration duration(String key, Duration otherwise) {
        return Durations.parse(text(key)).orElse(otherwise);
    }

    public List<String> texts(String key) {
        return requireNonNullElse(value(key).asTexts(), List.of());
    }

    public List<ConfigBlock> blocks(String key) {
        return requireNonNullElse(blocksOf(value(key)), List.of());
    }

    /** All the blocks of this name as one, in which the last value of each key counts. */
    public ConfigBlock block(String key) {
        SortedMap<String, ConfigValue> merged = new TreeMap<>();
        blocks(key).forEach(block -> merged.putAll(block.values));
        return new ConfigBlock(merged);
    }

    public SortedMap<String, String> pairs(String key) {
        ConfigBlock block = block(key);
        SortedMap<String, String> pairs = new TreeMap<>();
        block.values.keySet().forEach(name -> pairs.put(name, block.text(name)));
        return pairs;
    }

    private ConfigValue value(String key) {
        return values.getOrDefault(key, new ConfigValue.Null());
    }

    /** A job file gives a block as a list of maps, and JSON may give a bare map. Null for anything else. */
    static @Nullable List<ConfigBlock> blocksOf(ConfigValue value) {
        List<ConfigBlock> blocks = new ArrayList<>();
        for (ConfigValue item : value instanceof ConfigValue.Items items ? items.values() : List.of(value)) {
            if (!(item instanceof ConfigValue.Entries entries)) {
                return null;
            }
            blocks.add(new ConfigBlock(entries.values()));
        }
        return blocks;
    }
}
