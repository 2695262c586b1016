package muster.client.template.value;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** Writes floating-point numbers as Go does. The methods that take a precision take no sign, and only finite numbers. */
public final class Floats {
    private static final int MOST_DIGITS = 17;

    private Floats() {}

    /** The fewest digits that read back as the same number. The JDK's own are sometimes one too many. */
    public static BigDecimal shortest(double number) {
        BigDecimal exact = new BigDecimal(number);
        for (int digits = 1; digits < MOST_DIGITS; digits++) {
            BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
            if (rounded.doubleValue() == number) {
                return rounded.stripTrailingZeros();
            }
        }
        return exact.round(new MathContext(MOST_DIGITS, RoundingMode.HALF_EVEN)).stripTrailingZeros();
    }

    static String fixed(double magnitude, int decimals) {
        return new BigDecimal(magnitude)
                .setScale(decimals, RoundingMode.HALF_EVEN)
                .toPlainString();
    }

    static String scientific(double magnitude, int decimals) {
        return scientific(rounded(magnitude, decimals + 1), decimals + 1);
    }

    /** With a negative precision, has as many digits as are needed. */
    static String general(double magnitude, int precision) {
        BigDecimal number = precision < 0
                ? shortest(magnitude)
                : rounded(magnitude, Math.max(1, precision)).stripTrailingZeros();
        int exponent = exponent(number);
        return exponent < -4 || exponent >= (precision < 0 ? 6 : Math.max(1, precision))
                ? scientific(number, number.precision())
                : number.toPlainString();
    }

    /** As in JSON, which uses an exponent only for the very large and the very small. */
    public static String json(double number) {
        BigDecimal magnitude = shortest(Math.abs(number));
        int exponent = exponent(magnitude);
        String digits = exponent < -6 || exponent >= 21
                ? scientific(magnitude, magnitude.precision()).replace("e-0", "e-")
                : magnitude.toPlainString();
        return number < 0 ? "-" + digits : digits;
    }

    private static BigDecimal rounded(double magnitude, int digits) {
        return new BigDecimal(magnitude).round(new MathContext(digits, RoundingMode.HALF_EVEN));
    }

    private static int exponent(BigDecimal number) {
        return number.signum() == 0 ? 0 : number.precision() - number.scale() - 1;
    }

    private static String scientific(BigDecimal number, int digits) {
        int exponent = exponent(number);
        return String.format(
                Locale.ROOT,
                "%se%+03d",
                number.movePointLeft(exponent)
                        .setScale(digits - 1, RoundingMode.HALF_EVEN)
                        .toPlainString(),
                exponent);
    }
}
