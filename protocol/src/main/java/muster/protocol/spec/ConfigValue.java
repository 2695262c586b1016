package muster.protocol.spec;

import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** A value of a block whose keys only its reader knows, such as a driver's {@code config}. */
public sealed interface ConfigValue {

    @Variant(1)
    record Text(String value) implements ConfigValue {}

    @Variant(2)
    record Whole(long value) implements ConfigValue {}

    @Variant(3)
    record Decimal(double value) implements ConfigValue {}

    @Variant(4)
    record Bool(boolean value) implements ConfigValue {}

    @Variant(5)
    record Items(List<ConfigValue> values) implements ConfigValue {}

    @Variant(6)
    record Entries(SortedMap<String, ConfigValue> values) implements ConfigValue {}

    @Variant(7)
    record Null() implements ConfigValue {}

    static ConfigValue of(String text) {
        return new Text(text);
    }

    /** Whole if it can be, so that {@code 1} and {@code 1.0} are the same value. */
    static ConfigValue of(BigDecimal number) {
        BigDecimal plain = number.stripTrailingZeros();
        boolean whole = plain.scale() <= 0 && plain.abs().compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) <= 0;
        return whole ? new Whole(plain.longValue()) : new Decimal(number.doubleValue());
    }

    static ConfigValue of(List<String> texts) {
        return new Items(texts.stream().map(ConfigValue::of).toList());
    }

    /** A string, number or boolean as text; null for anything else. */
    default @Nullable String asText() {
        if (this instanceof Text text) {
            return text.value();
        }
        if (this instanceof Whole whole) {
            return Long.toString(whole.value());
        }
        if (this instanceof Decimal decimal) {
            return BigDecimal.valueOf(decimal.value()).stripTrailingZeros().toPlainString();
        }
        return this instanceof Bool bool ? Boolean.toString(bool.value()) : null;
    }

    /** A list of strings, numbers and booleans as texts; null for anything else. */
    default @Nullable List<String> asTexts() {
        if (!(this instanceof Items items)) {
            return null;
        }
        List<String> texts = items.values().stream()
                .map(ConfigValue::asText)
                .filter(Objects::nonNull)
                .toList();
        return texts.size() == items.values().size() ? texts : null;
    }
}
