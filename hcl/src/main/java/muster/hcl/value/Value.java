package muster.hcl.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.List;
import java.util.SortedMap;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.Limits;

/**
 * What an expression evaluates to. The {@code as} methods apply HCL's automatic conversions, and throw
 * {@link ValueException} where there is none.
 */
public sealed interface Value permits Value.Null, Value.Bool, Value.Num, Value.Str, Sequence, Mapping {
    Value NULL = new Null();

    /** The weight of anything, before its characters and elements. */
    int BASE_WEIGHT = 16;

    static Value of(String text) {
        return new Str(text);
    }

    static Value of(boolean truth) {
        return new Bool(truth);
    }

    static Value of(long number) {
        return new Num(BigDecimal.valueOf(number));
    }

    static Value of(BigDecimal number) {
        return new Num(number);
    }

    /** For messages: {@code the string "a"}, {@code a list}. */
    String describe();

    /** Roughly the size of the value written out, so a part that appears twice counts twice. */
    default long weight() {
        return BASE_WEIGHT;
    }

    /** Levels of collections. */
    default int depth() {
        return 0;
    }

    default boolean isNull() {
        return this instanceof Null;
    }

    default String asString() {
        throw unsuitable("a string");
    }

    default BigDecimal asNumber() {
        throw unsuitable("a number");
    }

    default boolean asBool() {
        throw unsuitable("true or false");
    }

    default List<Value> asList() {
        throw unsuitable("a list");
    }

    default SortedMap<String, Value> asMap() {
        throw unsuitable("a map");
    }

    default BigInteger asWholeNumber() {
        BigDecimal number = asNumber();
        if (number.scale() > 0) {
            throw unsuitable("a whole number");
        }
        return number.toBigInteger();
    }

    default long asLong() {
        BigInteger number = asWholeNumber();
        if (number.bitLength() >= Long.SIZE) {
            throw unsuitable("a whole number that fits in 64 bits");
        }
        return number.longValue();
    }

    default int asInt() {
        BigInteger number = asWholeNumber();
        if (number.bitLength() >= Integer.SIZE) {
            throw unsuitable("a whole number that fits in 32 bits");
        }
        return number.intValue();
    }

    default ValueException unsuitable(String wanted) {
        return new ValueException("Expected " + wanted + ", but found " + describe() + ".");
    }

    final class Null implements Value {
        private Null() {}

        @Override
        public String toString() {
            return describe();
        }

        @Override
        public String describe() {
            return "null";
        }
    }

    record Bool(boolean value) implements Value {
        @Override
        public String describe() {
            return "the bool " + value;
        }

        @Override
        public String asString() {
            return Boolean.toString(value);
        }

        @Override
        public boolean asBool() {
            return value;
        }
    }

    /** A decimal without trailing zeros, so that equal numbers are equal records. */
    record Num(BigDecimal value) implements Value {
        /** As many digits as the 512 bits that other HCL implementations keep. */
        public static final MathContext PRECISION = new MathContext(154);

        public Num {
            if (value.signum() != 0 && Math.abs((long) value.precision() - value.scale()) > Limits.NUMBER_DIGITS) {
                throw new ValueException(
                        "The number's power of ten is beyond the limit of " + Limits.NUMBER_DIGITS + ".");
            }
            value = value.round(PRECISION).stripTrailingZeros();
        }

        @Override
        public String describe() {
            return "the number " + (Math.abs(value.scale()) > 20 ? value.toString() : asString());
        }

        @Override
        public long weight() {
            return BASE_WEIGHT + value.precision() + (long) Math.abs(value.scale());
        }

        @Override
        public String asString() {
            return value.toPlainString();
        }

        @Override
        public BigDecimal asNumber() {
            return value;
        }
    }

    /** Text in Unicode's composed form (NFC). */
    record Str(String value) implements Value {
        public Str {
            value = Graphemes.compose(value);
        }

        @Override
        public String describe() {
            return "the string " + Diagnostic.quote(value);
        }

        @Override
        public long weight() {
            return BASE_WEIGHT + (long) value.length();
        }

        @Override
        public String asString() {
            return value;
        }

        @Override
        public BigDecimal asNumber() {
            if (value.length() > Limits.NUMBER_DIGITS || value.chars().anyMatch(c -> c > 'e')) {
                throw unsuitable("a number");
            }
            try {
                return new Num(new BigDecimal(value)).value();
            } catch (NumberFormatException e) {
                throw unsuitable("a number");
            }
        }

        @Override
        public boolean asBool() {
            return switch (value) {
                case "true", "1" -> true;
                case "false", "0" -> false;
                default -> throw unsuitable("true or false");
            };
        }
    }
}
