package muster.protocol.spec.field;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import muster.protocol.schema.Shape;
import muster.protocol.spec.field.Copyable.Accessor;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * A block as far as it has been written, on its way to becoming the record {@code R}. Unlike the record, it can tell a
 * field that was left out from one that was set to zero. {@link FieldType.Form} says what it holds for each field.
 */
public final class Draft<R> {
    private final BlockType type;
    private final Map<String, Object> values;

    private Draft(BlockType type, Map<String, Object> values) {
        this.type = type;
        this.values = values;
    }

    public static <R extends Record> Draft<R> empty(Class<R> type) {
        return new Draft<>(BlockType.of(type), new HashMap<>());
    }

    public static Draft<?> empty(BlockType type) {
        return new Draft<>(type, new HashMap<>());
    }

    /** A draft with every field of the record set. */
    public static <R extends Record> Draft<R> of(R record) {
        Draft<R> draft = new Draft<>(BlockType.of(record.getClass()), new HashMap<>());
        for (FieldType field : draft.type.stored()) {
            Object value = field.of(record);
            if (value instanceof Keyword keyword) {
                draft.put(field, keyword.text());
            } else if (value != null) {
                draft.put(field, field.holdsBlocks() ? eachBlock(value, block -> of((Record) block)) : value);
            }
        }
        return draft;
    }

    public BlockType type() {
        return type;
    }

    public @Nullable Object value(FieldType field) {
        return values.get(field.name());
    }

    public void put(FieldType field, @Nullable Object value) {
        putNamed(field.name(), value);
    }

    /** The blocks that a field holds, in whichever form. */
    public List<Draft<?>> children(FieldType field) {
        Object value = field.holdsBlocks() ? value(field) : null;
        if (value == null) {
            return List.of();
        }
        if (value instanceof Draft<?> only) {
            return List.of(only);
        }
        Collection<?> held = value instanceof Map<?, ?> map ? map.values() : (List<?>) value;
        List<Draft<?>> children = new ArrayList<>(held.size());
        for (Object child : held) {
            children.add((Draft<?>) child);
        }
        return children;
    }

    public @Nullable String label() {
        FieldType label = type.label();
        return label == null ? null : (String) value(label);
    }

    public boolean has(Accessor<R, ?> field) {
        return values.containsKey(AccessorNames.of(field));
    }

    /** A string or keyword; empty if left out. */
    public String text(Accessor<R, ?> field) {
        return (String) values.getOrDefault(AccessorNames.of(field), "");
    }

    public <V> @Nullable V get(Accessor<R, V> field) {
        return typed(field);
    }

    public <V> V get(Accessor<R, V> field, V otherwise) {
        return requireNonNullElse(get(field), otherwise);
    }

    public <V> Draft<R> set(Accessor<R, V> field, @Nullable V value) {
        putNamed(AccessorNames.of(field), value instanceof Keyword keyword ? keyword.text() : value);
        return this;
    }

    /** Sets a field that was left out or is an empty string. */
    public <V> void fill(Accessor<R, V> field, @Nullable V value) {
        if (isBlank(values.get(AccessorNames.of(field)))) {
            set(field, value);
        }
    }

    public <B extends Record> @Nullable Draft<B> block(Accessor<R, B> field) {
        return typed(field);
    }

    public <B extends Record> void setBlock(Accessor<R, B> field, @Nullable Draft<B> block) {
        putNamed(AccessorNames.of(field), block);
    }

    public <B extends Record> List<Draft<B>> blocks(Accessor<R, List<B>> field) {
        List<Draft<B>> blocks = typed(field);
        return blocks == null ? List.of() : blocks;
    }

    public <B extends Record> void setBlocks(Accessor<R, List<B>> field, List<Draft<B>> blocks) {
        putNamed(AccessorNames.of(field), List.copyOf(blocks));
    }

    /** This same draft, seen as its own record or as the one that its {@link Also} names. */
    public <W extends Record> Draft<W> as(Class<W> view) {
        Also also = type.recordClass().getAnnotation(Also.class);
        if (!view.equals(type.recordClass()) && (also == null || !view.equals(also.value()))) {
            throw new IllegalArgumentException(view + " is no view of " + type.recordClass());
        }
        return new Draft<>(type, values);
    }

    /** Visits every block of that kind, at any depth. */
    public <B extends Record> void forEach(Class<B> kind, Consumer<Draft<B>> visitor) {
        if (kind.equals(type.recordClass())) {
            visitor.accept(as(kind));
        }
        for (FieldType field : type.nesting()) {
            if (values.containsKey(field.name())) {
                children(field).forEach(child -> child.forEach(kind, visitor));
            }
        }
    }

    public Draft<R> copy() {
        Draft<R> copy = new Draft<>(type, new HashMap<>(values));
        for (FieldType field : type.nesting()) {
            Object value = value(field);
            if (value != null) {
                copy.put(field, eachBlock(value, block -> ((Draft<?>) block).copy()));
            }
        }
        return copy;
    }

    /** A new block with the fields of each layer over those before it; null if every layer is. */
    @SafeVarargs
    public static <B> @Nullable Draft<B> layered(@Nullable Draft<B>... layers) {
        Draft<B> merged = null;
        for (Draft<B> layer : layers) {
            if (layer != null) {
                merged = merged == null ? new Draft<>(layer.type, new HashMap<>()) : merged;
                merged.values.putAll(layer.copy().values);
            }
        }
        return merged;
    }

    /** Gives every field that was left out its declared default or zero, at any depth. */
    public void applyDeclaredDefaults() {
        for (FieldType field : type.written()) {
            if (!field.staysUnset()) {
                put(field, settled(field));
            }
            if (field.holdsBlocks()) {
                children(field).forEach(Draft::applyDeclaredDefaults);
            }
        }
    }

    /** The record. A keyword that is left out or unknown becomes the first of its enum. */
    @SuppressWarnings("unchecked") // The type was made from R's class.
    public R build() {
        List<FieldType> fields = type.stored();
        @Nullable Object[] components = new Object[fields.size()];
        for (int i = 0; i < components.length; i++) {
            FieldType field = fields.get(i);
            Object value = settled(field);
            if (field.shape() instanceof Shape.EnumOf words) {
                value = words.constants().get(Math.max(0, field.keywords().indexOf((String) value)));
            } else if (value != null && field.holdsBlocks()) {
                value = eachBlock(value, block -> ((Draft<?>) block).build());
            }
            components[i] = value;
        }
        return (R) type.shape().create(components);
    }

    private @Nullable Object settled(FieldType field) {
        Object value = value(field);
        if (!isBlank(value)) {
            return value;
        }
        Object fallback = field.fallback();
        return fallback == null ? field.zero() : fallback;
    }

    /** Go clients send an empty string or list for many a field that was left out. */
    private static boolean isBlank(@Nullable Object value) {
        return value == null
                || (value instanceof String text ? text.isEmpty() : value instanceof List<?> list && list.isEmpty());
    }

    private void putNamed(String name, @Nullable Object value) {
        if (value == null) {
            values.remove(name);
        } else {
            values.put(name, value);
        }
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Callers derive T from the accessor's type.
    private <T> @Nullable T typed(Accessor<R, ?> field) {
        return (T) values.get(AccessorNames.of(field));
    }

    private static Object eachBlock(Object held, UnaryOperator<Object> convert) {
        if (held instanceof List<?> list) {
            if (list.isEmpty()) {
                return List.of();
            }
            List<Object> converted = new ArrayList<>(list);
            converted.replaceAll(convert);
            return List.copyOf(converted);
        }
        if (held instanceof Map<?, ?> map) {
            Map<String, Object> converted = new HashMap<>();
            map.forEach((label, block) -> converted.put((String) label, convert.apply(block)));
            return TreePMap.from(converted);
        }
        return convert.apply(held);
    }
}
