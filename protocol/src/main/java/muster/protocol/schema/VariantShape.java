package muster.protocol.schema;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A closed set of records, each known by its {@link Variant} number. */
public final class VariantShape implements Shape {
    private static final ClassValue<VariantShape> SHAPES = new ClassValue<>() {
        @Override
        protected VariantShape computeValue(Class<?> type) {
            return new VariantShape(type);
        }
    };

    private final Class<?> type;
    private final SortedMap<Integer, RecordShape> byNumber = new TreeMap<>();
    private final Map<Class<?>, Integer> numbers = new HashMap<>();
    /** The same as {@code byNumber}, for the look-up that every stored event takes. */
    private final @Nullable RecordShape[] table;

    private VariantShape(Class<?> type) {
        this.type = type;
        collect(type);
        table = new RecordShape[byNumber.isEmpty() ? 0 : byNumber.lastKey() + 1];
        byNumber.forEach((number, shape) -> table[number] = shape);
    }

    public static VariantShape of(Class<?> type) {
        return SHAPES.get(type);
    }

    private void collect(Class<?> candidate) {
        if (!candidate.isRecord()) {
            Families families = candidate.getAnnotation(Families.class);
            Class<?>[] members = families != null ? families.value() : candidate.getPermittedSubclasses();
            Arrays.stream(members).forEach(this::collect);
            return;
        }
        Variant variant = candidate.getAnnotation(Variant.class);
        if (variant == null) {
            throw new IllegalStateException(candidate.getName() + " needs a @Variant number");
        }
        RecordShape earlier = byNumber.put(variant.value(), RecordShape.of(candidate));
        if (earlier != null && !earlier.type().equals(candidate)) {
            throw new IllegalStateException("%s and %s share @Variant(%d)"
                    .formatted(earlier.type().getName(), candidate.getName(), variant.value()));
        }
        numbers.put(candidate, variant.value());
    }

    public Class<?> type() {
        return type;
    }

    public SortedMap<Integer, RecordShape> cases() {
        return Collections.unmodifiableSortedMap(byNumber);
    }

    public @Nullable RecordShape numbered(int number) {
        return number >= 0 && number < table.length ? table[number] : null;
    }

    public int numberOf(Object value) {
        Integer number = numbers.get(value.getClass());
        if (number == null) {
            throw new IllegalArgumentException(value.getClass().getName() + " is no case of " + type.getName());
        }
        return number;
    }
}
