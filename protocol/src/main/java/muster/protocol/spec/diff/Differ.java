package muster.protocol.spec.diff;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.protocol.schema.Shape;
import muster.protocol.spec.ConfigValue;
import muster.protocol.spec.field.BlockType;
import muster.protocol.spec.field.FieldType;
import muster.protocol.spec.field.Keyword;
import muster.protocol.spec.network.Network;
import org.jspecify.annotations.Nullable;

/** Compares two blocks of any kind, field by field as they are declared. */
final class Differ {
    private final boolean contextual;

    Differ(boolean contextual) {
        this.contextual = contextual;
    }

    interface Comparison<T, D> {
        D of(String key, @Nullable T before, @Nullable T after);
    }

    /** Compares the items that share a key, in the keys' order. */
    static <T, D> List<D> paired(List<T> before, List<T> after, Function<T, String> key, Comparison<T, D> comparison) {
        Map<String, T> was = new HashMap<>();
        Map<String, T> is = new HashMap<>();
        before.forEach(item -> was.put(key.apply(item), item));
        after.forEach(item -> is.put(key.apply(item), item));
        return union(was.keySet(), is.keySet()).stream()
                .map(each -> comparison.of(each, was.get(each), is.get(each)))
                .toList();
    }

    /** A job, group or task: only what changed, without its label and the components named. */
    BlockDiff outline(String name, @Nullable Record before, @Nullable Record after, String... without) {
        List<String> omitted = List.of(without);
        return block(name, before, after, field -> !field.isLabel() && !omitted.contains(field.name()), false);
    }

    private BlockDiff block(
            String name,
            @Nullable Record before,
            @Nullable Record after,
            Predicate<FieldType> included,
            boolean withUnchanged) {
        Change change = Change.between(before, after);
        if (change == Change.NONE) {
            return new BlockDiff(change, name, List.of(), List.of());
        }
        Map<String, String> was = new HashMap<>();
        Map<String, String> is = new HashMap<>();
        List<BlockDiff> blocks = new ArrayList<>();
        for (FieldType field : BlockType.of(
                        requireNonNull(after == null ? before : after).getClass())
                .stored()) {
            if (!included.test(field)) {
                continue;
            }
            Object old = before == null ? null : field.of(before);
            Object now = after == null ? null : field.of(after);
            if (field.holdsBlocks()) {
                blocks.addAll(nested(field, old, now));
            } else if (field.form() == FieldType.Form.FREE_BLOCK) {
                blocks.addAll(freeBlock(field.json(), old, now));
            } else if (field.shape() instanceof Shape.ListOf) {
                blocks.addAll(list(field.json(), items(old), items(now)));
            } else {
                flatten(field.json(), old, was);
                flatten(field.json(), now, is);
            }
        }
        return new BlockDiff(change, name, fields(was, is, withUnchanged), List.copyOf(blocks));
    }

    private List<BlockDiff> nested(FieldType field, @Nullable Object before, @Nullable Object after) {
        List<Record> was = items(before).stream().map(Record.class::cast).toList();
        List<Record> is = items(after).stream().map(Record.class::cast).toList();
        Function<Record, String> key =
                field.form() == FieldType.Form.BLOCK ? block -> "" : keyOf(field.block(), was, is);
        return paired(was, is, key, (ignored, old, now) -> block(field.diffName(), old, now, any -> true, contextual))
                .stream()
                .filter(diff -> diff.change() != Change.NONE)
                .toList();
    }

    /** Blocks are the same block if their names agree; nameless ones only if they are equal or stand alone. */
    private static Function<Record, String> keyOf(BlockType type, List<Record> before, List<Record> after) {
        FieldType name = type.label() != null ? type.label() : type.hcl("name");
        if (name != null) {
            Function<Record, String> byName = block -> String.valueOf(name.of(block));
            if (Stream.of(before, after)
                    .allMatch(blocks -> blocks.stream().map(byName).distinct().count() == blocks.size())) {
                return byName;
            }
        }
        boolean alone = type.recordClass().equals(Network.class) && before.size() <= 1 && after.size() <= 1;
        return alone
                ? block -> ""
                : block -> {
                    Map<String, String> values = new TreeMap<>();
                    flatten("", block, values);
                    return values.toString();
                };
    }

    private List<BlockDiff> freeBlock(String name, @Nullable Object before, @Nullable Object after) {
        Map<String, String> was = new HashMap<>();
        Map<String, String> is = new HashMap<>();
        flatten("", before, was);
        flatten("", after, is);
        Change change = Change.between(was.isEmpty() ? null : was, is.isEmpty() ? null : is);
        return change == Change.NONE
                ? List.of()
                : List.of(new BlockDiff(change, name, fields(was, is, contextual), List.of()));
    }

    private List<BlockDiff> list(String name, List<?> before, List<?> after) {
        Change change = Change.between(before.isEmpty() ? null : before, after.isEmpty() ? null : after);
        if (change == Change.NONE) {
            return List.of();
        }
        List<FieldDiff> fields = paired(
                        before.stream().map(String::valueOf).toList(),
                        after.stream().map(String::valueOf).toList(),
                        item -> item,
                        (item, was, is) -> field(name, was, is))
                .stream()
                .filter(field -> contextual || field.change() != Change.NONE)
                .toList();
        return List.of(new BlockDiff(change, name, fields, List.of()));
    }

    private static List<FieldDiff> fields(
            Map<String, String> before, Map<String, String> after, boolean withUnchanged) {
        return union(before.keySet(), after.keySet()).stream()
                .map(name -> field(name, before.get(name), after.get(name)))
                .filter(field -> withUnchanged || field.change() != Change.NONE)
                .toList();
    }

    private static FieldDiff field(String name, @Nullable String before, @Nullable String after) {
        return new FieldDiff(
                Change.between(before, after), name, requireNonNullElse(before, ""), requireNonNullElse(after, ""));
    }

    /** Adds each scalar within a value under a name such as {@code Env[PORT]} or {@code args[0]}. */
    private static void flatten(String name, @Nullable Object value, Map<String, String> out) {
        if (value instanceof ConfigValue.Items items) {
            flatten(name, items.values(), out);
        } else if (value instanceof ConfigValue.Entries entries) {
            flatten(name, entries.values(), out);
        } else if (value instanceof ConfigValue scalar) {
            out.put(name, requireNonNullElse(scalar.asText(), "null"));
        } else if (value instanceof Map<?, ?> map) {
            map.forEach((key, item) -> flatten(name.isEmpty() ? key.toString() : name + "[" + key + "]", item, out));
        } else if (value instanceof List<?> list) {
            IntStream.range(0, list.size()).forEach(i -> flatten(name + "[" + i + "]", list.get(i), out));
        } else if (value instanceof Record block) {
            BlockType.of(block.getClass())
                    .stored()
                    .forEach(field -> flatten(name + "." + field.json(), field.of(block), out));
        } else if (value != null && !(value.equals("") && !name.endsWith("]"))) {
            out.put(name, text(value));
        }
    }

    private static String text(Object scalar) {
        if (scalar instanceof Duration duration) {
            return Long.toString(duration.toNanos());
        }
        return scalar instanceof Keyword keyword ? keyword.text() : scalar.toString();
    }

    private static List<?> items(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return List.copyOf(map.values());
        }
        return value instanceof List<?> list ? list : value == null ? List.of() : List.of(value);
    }

    private static SortedSet<String> union(Set<String> some, Set<String> others) {
        SortedSet<String> all = new TreeSet<>(some);
        all.addAll(others);
        return all;
    }
}
