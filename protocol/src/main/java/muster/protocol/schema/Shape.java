package muster.protocol.schema;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The structure of a protocol type, read from its declaration. Storage, JSON and job files all walk shapes, so a field
 * is declared once.
 */
public sealed interface Shape permits Shape.Scalar, Shape.EnumOf, Shape.ListOf, Shape.MapOf, RecordShape, VariantShape {

    enum Scalar implements Shape {
        STRING,
        BOOLEAN,
        INT,
        LONG,
        DOUBLE,
        DURATION,
        INSTANT,
        BYTES
    }

    record EnumOf(Class<?> type, List<Object> constants) implements Shape {}

    record ListOf(Shape element) implements Shape {}

    /** A map sorted by its keys' natural order, declared as {@code SortedMap} or {@code PSortedMap}. */
    record MapOf(Shape key, Shape value) implements Shape {}

    static Shape of(Type type) {
        if (type instanceof ParameterizedType generic) {
            Type raw = generic.getRawType();
            Type[] arguments = generic.getActualTypeArguments();
            if (raw.equals(List.class)) {
                return new ListOf(of(arguments[0]));
            }
            if (raw.equals(SortedMap.class) || raw.equals(PSortedMap.class)) {
                return new MapOf(of(arguments[0]), of(arguments[1]));
            }
            return of(raw);
        }
        if (type instanceof Class<?> plain) {
            return ofClass(plain);
        }
        throw new IllegalArgumentException(type + " cannot be part of a protocol record");
    }

    private static Shape ofClass(Class<?> type) {
        if (type.isRecord()) {
            return RecordShape.of(type);
        }
        if (type.isEnum()) {
            return new EnumOf(type, List.<Object>of(type.getEnumConstants()));
        }
        if (type.isSealed() || type.isAnnotationPresent(Families.class)) {
            return VariantShape.of(type);
        }
        return switch (type.getName()) {
            case "java.lang.String" -> Scalar.STRING;
            case "boolean", "java.lang.Boolean" -> Scalar.BOOLEAN;
            case "int", "java.lang.Integer" -> Scalar.INT;
            case "long", "java.lang.Long" -> Scalar.LONG;
            case "double", "java.lang.Double" -> Scalar.DOUBLE;
            case "java.time.Duration" -> Scalar.DURATION;
            case "java.time.Instant" -> Scalar.INSTANT;
            case "muster.protocol.schema.Bytes" -> Scalar.BYTES;
            default -> throw new IllegalArgumentException(type + " cannot be part of a protocol record");
        };
    }

    /** The zero or empty value, if this shape has one. */
    default @Nullable Object empty() {
        if (this instanceof Scalar scalar) {
            return switch (scalar) {
                case STRING -> "";
                case BOOLEAN -> false;
                case INT -> 0;
                case LONG -> 0L;
                case DOUBLE -> 0.0;
                case DURATION -> Duration.ZERO;
                case INSTANT -> Instant.EPOCH;
                case BYTES -> Bytes.EMPTY;
            };
        }
        if (this instanceof EnumOf enumeration) {
            return enumeration.constants().get(0);
        }
        if (this instanceof ListOf) {
            return List.of();
        }
        return this instanceof MapOf ? TreePMap.<String, Object>empty() : null;
    }
}
