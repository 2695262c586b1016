package muster.client.template.function;

import static muster.client.template.value.Function.ANY;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import muster.client.template.language.Library;
import muster.client.template.value.Arguments;
import muster.client.template.value.Floats;
import muster.client.template.value.Printf;
import muster.client.template.value.ValueException;
import muster.client.template.value.Values;
import muster.protocol.text.Durations;

/** Arithmetic, and numbers read from text. */
final class NumberFunctions {
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?");
    private static final int QUOTIENT_DECIMALS = 16;

    private NumberFunctions() {}

    static void addTo(Library library) {
        // The value that is piped in, and so comes last, is the left operand.
        mixed(library, "add", Long::sum, Double::sum);
        mixed(library, "subtract", (a, b) -> a - b, (a, b) -> a - b);
        mixed(library, "multiply", (a, b) -> a * b, (a, b) -> a * b);
        mixed(library, "divide", (a, b) -> a / divisor(b), (a, b) -> a / b);
        mixed(library, "minimum", Math::min, Math::min);
        mixed(library, "maximum", Math::max, Math::max);
        library.add("modulo", 2, call -> call.integer(1) % divisor(call.integer(0)));
        library.add("parseInt", 1, call -> parseInteger(call.text(0), true));
        library.add("parseUint", 1, call -> parseInteger(call.text(0), false));
        library.add("parseFloat", 1, call -> parseFraction(call.text(0)));
        library.add("parseBool", 1, call -> switch (call.text(0)) {
            case "1", "t", "T", "true", "True", "TRUE" -> true;
            case "", "0", "f", "F", "false", "False", "FALSE" -> false;
            default -> throw new ValueException("the text is neither true nor false");
        });
        library.add(
                "loop", 1, 2, call -> steps(call.count() == 1 ? 0 : bound(call, 0), bound(call, call.count() - 1), 1));
        addSprig(library);
    }

    private static void addSprig(Library library) {
        whole(library, "sprig_add", Long::sum);
        whole(library, "sprig_sub", (a, b) -> a - b);
        whole(library, "sprig_mul", (a, b) -> a * b);
        whole(library, "sprig_div", (a, b) -> a / divisor(b));
        whole(library, "sprig_mod", (a, b) -> a % divisor(b));
        whole(library, "sprig_max", Math::max);
        whole(library, "sprig_biggest", Math::max);
        whole(library, "sprig_min", Math::min);
        decimal(library, "sprig_addf", BigDecimal::add);
        decimal(library, "sprig_subf", BigDecimal::subtract);
        decimal(library, "sprig_mulf", (a, b) -> a.multiply(b, MathContext.DECIMAL128));
        decimal(library, "sprig_maxf", BigDecimal::max);
        decimal(library, "sprig_minf", BigDecimal::min);
        decimal(library, "sprig_divf", (a, b) -> {
            divisor(b.signum());
            return a.divide(b, QUOTIENT_DECIMALS, RoundingMode.HALF_UP);
        });
        library.add("sprig_add1", 1, call -> toLong(call.get(0)) + 1);
        library.add(
                "sprig_add1f", 1, call -> exact(call.get(0)).add(BigDecimal.ONE).doubleValue());
        library.add("sprig_floor", 1, call -> Math.floor(toDouble(call.get(0))));
        library.add("sprig_ceil", 1, call -> Math.ceil(toDouble(call.get(0))));
        library.add("sprig_round", 2, 3, call -> {
            double scale = Math.pow(10, call.small(1));
            double scaled = toDouble(call.get(0)) * scale;
            double threshold = call.count() > 2 ? call.number(2).doubleValue() : 0.5;
            return (scaled % 1 >= threshold ? Math.ceil(scaled) : Math.floor(scaled)) / scale;
        });
        library.add("sprig_int", 1, call -> toLong(call.get(0)));
        library.add("sprig_int64", 1, call -> toLong(call.get(0)));
        library.add("sprig_float64", 1, call -> toDouble(call.get(0)));
        library.add("sprig_atoi", 1, call -> orZero(() -> Long.parseLong(call.text(0))));
        library.add("sprig_toDecimal", 1, call -> orZero(() -> Long.parseLong(Values.text(call.get(0)), 8)));
        library.add("sprig_until", 1, call -> steps(0, call.small(0), call.small(0) < 0 ? -1 : 1));
        library.add("sprig_untilStep", 3, call -> steps(call.small(0), call.small(1), call.small(2)));
        library.add("sprig_seq", 1, 3, call -> {
            long first = call.count() == 1 ? 1 : call.small(0);
            long last = call.small(call.count() - 1);
            int direction = last < first ? -1 : 1;
            return Printf.join(" ", steps(first, last + direction, call.count() == 3 ? call.small(1) : direction));
        });
        library.add("sprig_randInt", 2, call -> {
            if (call.integer(0) >= call.integer(1)) {
                throw new ValueException("the lower bound must be below the upper");
            }
            return ThreadLocalRandom.current().nextLong(call.integer(0), call.integer(1));
        });
        library.add(
                "sprig_duration", 1, call -> Durations.format(Duration.ofNanos(toLong(call.get(0)) * 1_000_000_000L)));
    }

    private static void mixed(Library library, String name, LongBinaryOperator whole, DoubleBinaryOperator fraction) {
        library.add(name, 2, call -> {
            if (call.get(1) instanceof Long left && call.get(0) instanceof Long right) {
                return whole.applyAsLong(left, right);
            }
            return fraction.applyAsDouble(
                    call.number(1).doubleValue(), call.number(0).doubleValue());
        });
    }

    private static void whole(Library library, String name, LongBinaryOperator operator) {
        library.add(
                name,
                1,
                ANY,
                call -> call.all().stream()
                        .mapToLong(NumberFunctions::toLong)
                        .reduce(operator)
                        .orElseThrow());
    }

    private static void decimal(Library library, String name, BinaryOperator<BigDecimal> operator) {
        library.add(
                name,
                1,
                ANY,
                call -> call.all().stream()
                        .map(NumberFunctions::exact)
                        .reduce((a, b) -> exact(operator.apply(a, b).doubleValue()))
                        .orElseThrow()
                        .doubleValue());
    }

    private static BigDecimal exact(Object value) {
        double number = toDouble(value);
        if (!Double.isFinite(number)) {
            throw new ValueException("the number is not finite");
        }
        return Floats.shortest(number);
    }

    private static long divisor(long number) {
        if (number == 0) {
            throw new ValueException("divide by zero");
        }
        return number;
    }

    private static long bound(Arguments call, int position) {
        long bound = Values.plain(call.get(position)) instanceof String text
                ? parseInteger(text, true)
                : call.integer(position);
        return Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, bound));
    }

    /** From {@code first} up to but not including {@code end}. Empty if the step leads away from it. */
    private static List<Long> steps(long first, long end, int step) {
        long count = Long.signum(end - first) != Integer.signum(step) || step == 0
                ? 0
                : (end - first - Integer.signum(step)) / step + 1;
        return LongStream.range(0, Values.checkCount(count))
                .mapToObj(at -> first + at * step)
                .toList();
    }

    private static long parseInteger(String text, boolean signed) {
        try {
            long number = text.isEmpty() ? 0 : Long.parseLong(text);
            if (number < 0 && !signed) {
                throw new ValueException("the number is negative");
            }
            return number;
        } catch (NumberFormatException e) {
            throw new ValueException("the text is no integer of 64 bits"
                    + (text.equals(text.strip()) ? "" : ": it has white space around it"));
        }
    }

    private static double parseFraction(String text) {
        if (!text.isEmpty() && !DECIMAL.matcher(text).matches()) {
            throw new ValueException("the text is no number");
        }
        return toDouble(text);
    }

    /** Sprig takes anything for a number, and what is none for zero. */
    private static long toLong(Object value) {
        if (Values.plain(value) instanceof String text) {
            return orZero(() -> Long.decode(text.replaceFirst("\\.0+$", "")));
        }
        return value instanceof Number number ? number.longValue() : value.equals(true) ? 1 : 0;
    }

    private static double toDouble(Object value) {
        if (Values.plain(value) instanceof String text) {
            return DECIMAL.matcher(text).matches() ? Double.parseDouble(text) : 0;
        }
        return value instanceof Number number ? number.doubleValue() : value.equals(true) ? 1 : 0;
    }

    private static long orZero(LongSupplier parse) {
        try {
            return parse.getAsLong();
        } catch (NumberFormatException e) {
            return 0;
        }
    }
}
