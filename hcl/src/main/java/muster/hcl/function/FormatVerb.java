package muster.hcl.function;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.OptionalInt;
import muster.hcl.source.Limits;
import muster.hcl.value.Budget;
import muster.hcl.value.Graphemes;
import muster.hcl.value.Sizes;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

/** One verb of a format, such as {@code %-8.2f}. */
record FormatVerb(char letter, String flags, int width, OptionalInt precision) {
    private static final int DEFAULT_DIGITS = 6;
    private static final int STEPS = 8;

    String apply(Value value, Budget budget) {
        budget.spend(STEPS + (value.weight() + Sizes.checked(width)) / 4);
        if (value.isNull() && letter != 'v') {
            throw new ValueException("%" + letter + " cannot format null.");
        }
        return switch (letter) {
            case 'v' -> padded(natural(value));
            case 't' -> Boolean.toString(value.asBool());
            case 's' -> padded(shortened(value.asString()));
            case 'q' -> padded(JsonCodec.encode(Value.of(shortened(value.asString()))));
            case 'b', 'o', 'd', 'x', 'X' -> whole(value.asWholeNumber(), budget);
            case 'e', 'E', 'f', 'g', 'G' -> fractional(value.asNumber(), budget);
            default ->
                throw new ValueException(
                        "%" + letter + " is not a verb.", "The verbs are v, t, s, q, b, o, d, x, X, e, E, f, g and G.");
        };
    }

    private String natural(Value value) {
        if (!has('#') && value instanceof Value.Num) {
            return (value.asNumber().signum() < 0 ? "-" : "")
                    + general(value.asNumber().abs(), OptionalInt.empty());
        }
        return !has('#') && value instanceof Value.Str ? value.asString() : JsonCodec.encode(value);
    }

    private String shortened(String text) {
        if (precision.orElse(0) == 0) {
            return text;
        }
        int[] boundaries = Graphemes.boundaries(text);
        return text.substring(0, boundaries[Math.min(precision.getAsInt(), boundaries.length - 1)]);
    }

    private String whole(BigInteger number, Budget budget) {
        int radix = switch (letter) {
            case 'b' -> 2;
            case 'o' -> 8;
            case 'd' -> 10;
            default -> 16;
        };
        String prefix = !has('#') || radix == 10 ? "" : radix == 8 ? "0" : "0" + letter;
        String digits = cased(number.abs().toString(radix));
        budget.spendOnText(digits.length());
        digits = "0".repeat(Math.max(0, digits(0, budget) - digits.length())) + digits;
        return paddedNumber(sign(number.signum()) + prefix, digits, precision.isEmpty());
    }

    private String fractional(BigDecimal number, Budget budget) {
        int digits = digits(DEFAULT_DIGITS, budget);
        String magnitude = switch (letter) {
            case 'f' -> number.abs().setScale(digits, RoundingMode.HALF_EVEN).toPlainString();
            case 'e', 'E' -> scientific(number.abs(), digits);
            default -> general(number.abs(), precision);
        };
        return paddedNumber(sign(number.signum()), cased(magnitude), true);
    }

    private int digits(int fallback, Budget budget) {
        int digits = precision.orElse(fallback);
        if (digits > Limits.NUMBER_DIGITS) {
            throw new ValueException("The precision is beyond the limit of " + Limits.NUMBER_DIGITS + " digits.");
        }
        budget.spend(digits);
        return digits;
    }

    private static String scientific(BigDecimal magnitude, int decimals) {
        BigDecimal rounded = magnitude.round(new MathContext(decimals + 1, RoundingMode.HALF_EVEN));
        int exponent = exponent(rounded);
        String mantissa = rounded.movePointLeft(exponent)
                .setScale(decimals, RoundingMode.HALF_EVEN)
                .toPlainString();
        return mantissa + (exponent < 0 ? "e-" : "e+") + (Math.abs(exponent) < 10 ? "0" : "") + Math.abs(exponent);
    }

    /** Scientific notation for large and small exponents, plain otherwise, and never a trailing zero. */
    private static String general(BigDecimal magnitude, OptionalInt significant) {
        int digits = Math.max(1, significant.orElse(magnitude.precision()));
        BigDecimal rounded =
                magnitude.round(new MathContext(digits, RoundingMode.HALF_EVEN)).stripTrailingZeros();
        int exponent = exponent(rounded);
        return exponent < -4 || exponent >= (significant.isPresent() ? digits : DEFAULT_DIGITS)
                ? scientific(rounded, rounded.precision() - 1)
                : rounded.toPlainString();
    }

    private static int exponent(BigDecimal number) {
        return number.signum() == 0 ? 0 : number.precision() - number.scale() - 1;
    }

    private String cased(String text) {
        return Character.isUpperCase(letter) ? text.toUpperCase(Locale.ROOT) : text;
    }

    private String sign(int signum) {
        if (signum < 0) {
            return "-";
        }
        return has('+') ? "+" : has(' ') ? " " : "";
    }

    private String paddedNumber(String lead, String digits, boolean mayUseZeros) {
        int missing = Math.max(0, width - lead.length() - digits.length());
        if (has('-')) {
            return lead + digits + " ".repeat(missing);
        }
        return has('0') && mayUseZeros ? lead + "0".repeat(missing) + digits : " ".repeat(missing) + lead + digits;
    }

    private String padded(String text) {
        String padding = (has('0') ? "0" : " ").repeat(width == 0 ? 0 : Math.max(0, width - Graphemes.count(text)));
        return has('-') ? text + padding : padding + text;
    }

    private boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }
}
