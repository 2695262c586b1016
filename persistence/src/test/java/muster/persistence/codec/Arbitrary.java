package muster.persistence.codec;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.RecordShape;
import muster.protocol.schema.Shape;
import muster.protocol.schema.VariantShape;
import org.pcollections.TreePMap;

/** Makes a value of any shape from a seed. */
final class Arbitrary {
    private static final List<String> TEXTS = List.of("", "web", "größe ✓ 😀", "a\u0000b", "x".repeat(300));

    private final Random random;

    Arbitrary(long seed) {
        random = new Random(seed);
    }

    /** The deeper it is, the more likely that a part is left empty, so that recursive types end. */
    Object of(Shape shape, int depth) {
        if (shape instanceof Shape.Scalar scalar) {
            return scalar(scalar);
        }
        if (shape instanceof Shape.EnumOf enumeration) {
            return pick(enumeration.constants());
        }
        if (shape instanceof Shape.ListOf list) {
            return IntStream.range(0, size(depth))
                    .mapToObj(n -> of(list.element(), depth + 1))
                    .toList();
        }
        if (shape instanceof Shape.MapOf map) {
            SortedMap<Object, Object> entries = new TreeMap<>();
            IntStream.range(0, size(depth))
                    .forEach(n -> entries.put(of(map.key(), depth + 1), of(map.value(), depth + 1)));
            return TreePMap.fromSortedMap(entries);
        }
        if (shape instanceof VariantShape variant) {
            return of(pick(List.copyOf(variant.cases().values())), depth);
        }
        RecordShape record = (RecordShape) shape;
        return record.create(record.components().stream()
                .map(component -> component.nullable() && size(depth) == 0 ? null : of(component.shape(), depth + 1))
                .toArray());
    }

    private Object scalar(Shape.Scalar scalar) {
        long number = random.nextLong() >> random.nextInt(64);
        return switch (scalar) {
            case STRING -> pick(TEXTS);
            case BOOLEAN -> random.nextBoolean();
            case INT -> (int) number;
            case LONG -> number;
            case DOUBLE -> random.nextGaussian();
            case DURATION -> Duration.ofNanos(number);
            case INSTANT -> Instant.EPOCH.plusNanos(number);
            case BYTES -> Bytes.utf8(pick(TEXTS));
        };
    }

    private int size(int depth) {
        return depth > 9 ? 0 : random.nextInt(depth > 5 ? 2 : 3);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
