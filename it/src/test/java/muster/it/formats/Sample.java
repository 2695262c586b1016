package muster.it.formats;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import muster.persistence.keys.RootKey;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.RecordShape;
import muster.protocol.schema.Sensitive;
import muster.protocol.schema.Shape;
import muster.protocol.schema.VariantShape;
import muster.protocol.spec.GroupSpec;
import org.pcollections.TreePMap;

/**
 * Makes a value in which every component is set, each to something else. A record is filled in only where it first
 * appears, which keeps the value small and ends recursive types.
 */
final class Sample {
    /** Every text in a {@link Sensitive} component has this in it. */
    static final String SECRET = "hush";

    /** The one text that repeats, since an allocation's group must be one of its job's. */
    private static final String GROUP = "group";

    private final Set<Class<?>> filled = new HashSet<>();
    private int serial;

    private Sample() {}

    static <T> T of(Class<T> type) {
        return type.cast(new Sample().make(Shape.of(type), "", false));
    }

    private Object make(Shape shape, String name, boolean secret) {
        if (shape instanceof Shape.Scalar scalar) {
            return scalar(scalar, secret ? name + "-" + SECRET : name);
        }
        if (shape instanceof Shape.EnumOf enumeration) {
            return enumeration.constants().get(enumeration.constants().size() - 1);
        }
        if (shape instanceof Shape.ListOf list) {
            return List.of(make(list.element(), name, secret));
        }
        if (shape instanceof Shape.MapOf map) {
            return TreePMap.fromSortedMap(
                    new TreeMap<>(Map.of(make(map.key(), name, secret), make(map.value(), name, secret))));
        }
        if (shape instanceof VariantShape variant) {
            return make(variant.cases().get(variant.cases().firstKey()), name, secret);
        }
        return record((RecordShape) shape, secret);
    }

    private Object record(RecordShape shape, boolean secret) {
        if (shape.type() == RootKey.class) {
            return Fixtures.KEY;
        }
        boolean first = filled.add(shape.type());
        return shape.create(shape.components().stream()
                .map(component -> first || (component.absent() == null && !component.nullable())
                        ? make(
                                component.shape(),
                                nameOf(shape, component),
                                secret || component.annotation(Sensitive.class) != null)
                        : component.absent())
                .toArray());
    }

    private static String nameOf(RecordShape shape, RecordShape.Component component) {
        return shape.type() == GroupSpec.class && component.name().equals("name") ? GROUP : component.name();
    }

    private Object scalar(Shape.Scalar scalar, String name) {
        serial++;
        return switch (scalar) {
            case STRING -> name.equals(GROUP) ? GROUP : name + "-é" + serial;
            case BOOLEAN -> true;
            case INT -> serial % 2 == 0 ? serial : -serial;
            case LONG -> (1L << 40) + serial;
            case DOUBLE -> serial + 0.25;
            case DURATION -> Duration.ofSeconds(serial, 500);
            case INSTANT -> Instant.ofEpochSecond(1_700_000_000L + serial, 123_456_789);
            case BYTES -> Bytes.utf8(name + serial);
        };
    }
}
