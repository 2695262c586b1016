package muster.hcl.job;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Function;
import muster.hcl.source.Diagnostic;
import muster.hcl.value.Mapping;
import muster.hcl.value.Sequence;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;
import muster.protocol.schema.Shape;
import muster.protocol.spec.ConfigValue;
import muster.protocol.text.Durations;
import org.pcollections.TreePMap;

/** Converts the values of expressions to what a draft holds, or throws {@link ValueException}. */
public final class FieldValues {
    private FieldValues() {}

    /** Null leaves the field out. */
    static Optional<Object> optional(Shape shape, Value value) {
        return value.isNull() ? Optional.empty() : Optional.of(required(shape, value));
    }

    static Object required(Shape shape, Value value) {
        if (shape instanceof Shape.ListOf list) {
            if (value instanceof Value.Str text) {
                throw new ValueException(
                        "Expected a list, but found " + text.describe() + ".",
                        "Put it in brackets: [" + Diagnostic.quote(text.value()) + "].");
            }
            return value.asList().stream()
                    .map(item -> required(list.element(), item))
                    .toList();
        }
        if (shape instanceof Shape.MapOf map) {
            return entries(value, item -> required(map.value(), item));
        }
        return switch (shape instanceof Shape.Scalar scalar ? scalar : Shape.Scalar.STRING) {
            case BOOLEAN -> value.asBool();
            case INT -> value.asInt();
            case LONG -> value.asLong();
            case DURATION -> duration(value);
            default -> value.asString();
        };
    }

    public static ConfigValue config(Value value) {
        if (value instanceof Sequence items) {
            return new ConfigValue.Items(
                    items.asList().stream().map(FieldValues::config).toList());
        }
        if (value instanceof Mapping) {
            return new ConfigValue.Entries(entries(value, FieldValues::config));
        }
        if (value instanceof Value.Num number) {
            if (!Double.isFinite(number.value().doubleValue())) {
                throw value.unsuitable("a number that fits in 64 bits");
            }
            return ConfigValue.of(number.value());
        }
        if (value instanceof Value.Bool bool) {
            return new ConfigValue.Bool(bool.value());
        }
        return value.isNull() ? new ConfigValue.Null() : ConfigValue.of(value.asString());
    }

    private static <T> SortedMap<String, T> entries(Value value, Function<Value, T> convert) {
        Map<String, T> converted = new HashMap<>();
        value.asMap().forEach((key, item) -> {
            try {
                converted.put(key, convert.apply(item));
            } catch (ValueException e) {
                throw e.within("The value of " + Diagnostic.quote(key) + " does not suit.");
            }
        });
        return TreePMap.from(converted);
    }

    private static Duration duration(Value value) {
        if (value instanceof Value.Num) {
            return Duration.ofNanos(value.asLong());
        }
        Optional<Duration> parsed = value instanceof Value.Str text ? Durations.parse(text.value()) : Optional.empty();
        return parsed.orElseThrow(() -> new ValueException(
                "Expected a duration, but found " + value.describe() + ".",
                "Write numbers with the units h, m, s or ms and no spaces, such as \"30s\" or \"1h30m\"."));
    }
}
