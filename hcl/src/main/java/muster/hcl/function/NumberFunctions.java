package muster.hcl.function;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.UnaryOperator;
import muster.hcl.source.Limits;
import muster.hcl.value.Sequence;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

final class NumberFunctions {
    static final int LONGEST_RANGE = 1024;
    private static final String DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    private static final int CASELESS_BASES = 36;
    private static final int FLOAT_STEPS = 30;

    private NumberFunctions() {}

    static List<Builtin> all() {
        return List.of(
                unary("abs", BigDecimal::abs),
                unary("ceil", number -> number.setScale(0, RoundingMode.CEILING)),
                unary("floor", number -> number.setScale(0, RoundingMode.FLOOR)),
                unary("signum", number -> BigDecimal.valueOf(number.signum())),
                Builtin.atLeast("min", 1, arguments -> Value.of(Collections.min(arguments.from(0, arguments::number)))),
                Builtin.atLeast("max", 1, arguments -> Value.of(Collections.max(arguments.from(0, arguments::number)))),
                floating("pow", StrictMath::pow),
                floating("log", (number, base) -> StrictMath.log(number) / StrictMath.log(base)),
                Builtin.of("parseint", 2, NumberFunctions::parse),
                Builtin.between("range", 1, 3, NumberFunctions::range));
    }

    private static Builtin unary(String name, UnaryOperator<BigDecimal> body) {
        return Builtin.of(name, 1, arguments -> Value.of(body.apply(arguments.number(0))));
    }

    /** Works in 64-bit floating point, and gives the shortest decimal that stands for the result. */
    private static Builtin floating(String name, DoubleBinaryOperator body) {
        return Builtin.of(name, 2, arguments -> {
            arguments.budget().spend(FLOAT_STEPS);
            double result = body.applyAsDouble(
                    arguments.number(0).doubleValue(), arguments.number(1).doubleValue());
            if (!Double.isFinite(result)) {
                throw new ValueException("The result is not a finite number.");
            }
            BigDecimal exact = new BigDecimal(result);
            int digits = 15;
            while (exact.round(new MathContext(digits)).doubleValue() != result) {
                digits++;
            }
            return Value.of(exact.round(new MathContext(digits)));
        });
    }

    private static Value parse(Arguments arguments) {
        String text = arguments.string(0);
        int base = arguments.integer(1);
        if (base < 2 || base > DIGITS.length()) {
            throw new ValueException("The base must be from 2 to " + DIGITS.length() + ".");
        }
        String digits = text.startsWith("-") || text.startsWith("+") ? text.substring(1) : text;
        if (digits.isEmpty() || digits.length() > Limits.NUMBER_DIGITS) {
            throw arguments.get(0).unsuitable("from 1 to " + Limits.NUMBER_DIGITS + " digits");
        }
        arguments.budget().spend(digits.length());
        BigInteger number = BigInteger.ZERO;
        for (int i = 0; i < digits.length(); i++) {
            char c = digits.charAt(i);
            int digit = DIGITS.indexOf(base <= CASELESS_BASES ? Character.toLowerCase(c) : c);
            if (digit < 0 || digit >= base) {
                throw arguments.get(0).unsuitable("a whole number in base " + base);
            }
            number = number.multiply(BigInteger.valueOf(base)).add(BigInteger.valueOf(digit));
        }
        return Value.of(new BigDecimal(text.startsWith("-") ? number.negate() : number));
    }

    private static Value range(Arguments arguments) {
        BigDecimal start = arguments.count() == 1 ? BigDecimal.ZERO : arguments.number(0);
        BigDecimal end = arguments.number(arguments.count() == 1 ? 0 : 1);
        int direction = end.compareTo(start);
        BigDecimal step = arguments.count() == 3 ? arguments.number(2) : BigDecimal.valueOf(direction < 0 ? -1 : 1);
        if (step.signum() == 0 || step.signum() == -direction) {
            throw new ValueException("The step does not lead from the start to the end.");
        }
        List<Value> numbers = new ArrayList<>();
        for (BigDecimal next = start;
                end.compareTo(next) == step.signum();
                next = next.add(step, Value.Num.PRECISION)) {
            if (numbers.size() == LONGEST_RANGE) {
                throw new ValueException("The range has more than the limit of " + LONGEST_RANGE + " numbers.");
            }
            numbers.add(arguments.budget().spendOn(Value.of(next)));
        }
        return Sequence.list(numbers);
    }
}
