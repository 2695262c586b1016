package muster.protocol.spec.field;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import muster.protocol.schema.RecordShape;
import org.jspecify.annotations.Nullable;

/** The fields of one kind of block, read from its record. */
public final class BlockType {
    private static final ClassValue<BlockType> TYPES = new ClassValue<>() {
        @Override
        protected BlockType computeValue(Class<?> type) {
            return new BlockType(type);
        }
    };

    private final RecordShape shape;
    private final List<FieldType> stored;
    private final List<FieldType> written;
    private final List<FieldType> nesting;
    private final @Nullable FieldType label;
    private final Map<String, FieldType> byName = new LinkedHashMap<>();
    private final Map<String, FieldType> byHcl = new TreeMap<>();
    private final Map<String, FieldType> byJson = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private BlockType(Class<?> type) {
        shape = RecordShape.of(type);
        stored = shape.components().stream().map(FieldType::new).toList();
        stored.forEach(field -> byName.put(field.name(), field));
        Also also = type.getAnnotation(Also.class);
        if (also != null) {
            RecordShape.of(also.value()).components().forEach(extra -> byName.put(extra.name(), new FieldType(extra)));
        }
        written = List.copyOf(byName.values());
        nesting = written.stream().filter(FieldType::holdsBlocks).toList();
        label = stored.stream().filter(FieldType::isLabel).findFirst().orElse(null);
        // Where two fields share a name in job files, the later receives what is written.
        written.stream().filter(FieldType::inHcl).forEach(field -> byHcl.put(field.hcl(), field));
        written.stream().filter(FieldType::inJson).forEach(field -> byJson.put(field.json(), field));
    }

    public static BlockType of(Class<?> type) {
        return TYPES.get(type);
    }

    public Class<?> recordClass() {
        return shape.type();
    }

    /** The record's components. */
    public List<FieldType> stored() {
        return stored;
    }

    /** Everything that a user may write. */
    public List<FieldType> written() {
        return written;
    }

    /** The written fields that hold blocks. */
    public List<FieldType> nesting() {
        return nesting;
    }

    public @Nullable FieldType hcl(String name) {
        return byHcl.get(name);
    }

    /** Ignores case, as Go's decoder does. */
    public @Nullable FieldType json(String name) {
        return byJson.get(name);
    }

    public @Nullable FieldType label() {
        return label;
    }

    public static @Nullable String labelOf(Record block) {
        FieldType label = of(block.getClass()).label();
        return label == null ? null : (String) label.of(block);
    }

    /** The written field that an accessor reads. */
    public FieldType field(Copyable.Accessor<?, ?> accessor) {
        String name = AccessorNames.of(accessor);
        FieldType field = byName.get(name);
        if (field == null) {
            throw new IllegalArgumentException(name + " is no field of " + recordClass());
        }
        return field;
    }

    RecordShape shape() {
        return shape;
    }
}
