package muster.hcl.eval;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import muster.hcl.source.Diagnostic;
import muster.hcl.syntax.Expression;
import muster.hcl.value.Budget;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

/** The binary operators. Both sides are always evaluated. */
final class Operators {
    /** A little coarser than a quotient, so that {@code 1 / 3 * 3} is 1. */
    private static final MathContext ROUNDING = new MathContext(Value.Num.PRECISION.getPrecision() - 2);

    private static final int DIVISION_STEPS = 50;

    private Operators() {}

    static Value apply(Expression.Binary binary, Scope scope) {
        Expression left = binary.left();
        Expression right = binary.right();
        return switch (binary.operator()) {
            case OR -> Value.of(Boolean.logicalOr(truth(left, scope), truth(right, scope)));
            case AND -> Value.of(Boolean.logicalAnd(truth(left, scope), truth(right, scope)));
            case EQUAL -> Value.of(equal(binary, scope));
            case NOT_EQUAL -> Value.of(!equal(binary, scope));
            case LESS -> Value.of(compare(binary, scope) < 0);
            case LESS_OR_EQUAL -> Value.of(compare(binary, scope) <= 0);
            case GREATER -> Value.of(compare(binary, scope) > 0);
            case GREATER_OR_EQUAL -> Value.of(compare(binary, scope) >= 0);
            case ADD -> Value.of(number(left, scope).add(number(right, scope), ROUNDING));
            case SUBTRACT -> Value.of(number(left, scope).subtract(number(right, scope), ROUNDING));
            case MULTIPLY -> Value.of(number(left, scope).multiply(number(right, scope), ROUNDING));
            case DIVIDE -> Value.of(divide(number(left, scope), number(right, scope), scope.budget()));
            case REMAINDER -> Value.of(remainder(number(left, scope), number(right, scope)));
        };
    }

    static BigDecimal number(Expression operand, Scope scope) {
        if (Traversals.isDeferred(operand, scope)) {
            throw operand.range()
                    .error(
                            Diagnostic.quote(operand.range().text())
                                    + " is not a variable or a local, so it is no number.",
                            "If this is meant for a shell, write \"$${\" in place of \"${\".");
        }
        return Evaluator.evaluate(operand, scope, value -> {
            BigDecimal number = scope.budget().spendOn(value).asNumber();
            scope.budget().spend((number.precision() + (long) Math.abs(number.scale())) / 4);
            return number;
        });
    }

    private static boolean truth(Expression operand, Scope scope) {
        return Evaluator.evaluate(operand, scope, Value::asBool);
    }

    private static boolean equal(Expression.Binary binary, Scope scope) {
        Value left = Evaluator.evaluate(binary.left(), scope);
        Value right = Evaluator.evaluate(binary.right(), scope);
        return left.weight() == right.weight() && scope.budget().spendOn(left).equals(right);
    }

    private static int compare(Expression.Binary binary, Scope scope) {
        return number(binary.left(), scope).compareTo(number(binary.right(), scope));
    }

    private static BigDecimal divide(BigDecimal dividend, BigDecimal divisor, Budget budget) {
        if (divisor.signum() == 0) {
            throw new ValueException("This divides by zero.");
        }
        budget.spend(DIVISION_STEPS);
        return dividend.divide(divisor, Value.Num.PRECISION);
    }

    private static BigDecimal remainder(BigDecimal dividend, BigDecimal divisor) {
        if (divisor.signum() == 0) {
            return dividend;
        }
        BigDecimal times = dividend.divide(divisor, 0, RoundingMode.DOWN);
        return dividend.subtract(times.multiply(divisor));
    }
}
