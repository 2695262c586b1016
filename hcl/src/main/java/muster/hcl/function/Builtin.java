package muster.hcl.function;

import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import muster.hcl.value.Budget;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

/**
 * A function that expressions can call.
 *
 * @param readsAll whether a call is charged for the whole of its arguments, rather than for one look into them
 */
public record Builtin(String name, int fewest, int most, boolean readsAll, Function<Arguments, Value> body) {
    private static final int CALL_STEPS = 4;

    static Builtin of(String name, int count, Function<Arguments, Value> body) {
        return between(name, count, count, body);
    }

    static Builtin between(String name, int fewest, int most, Function<Arguments, Value> body) {
        return new Builtin(name, fewest, most, true, body);
    }

    static Builtin atLeast(String name, int fewest, Function<Arguments, Value> body) {
        return between(name, fewest, Integer.MAX_VALUE, body);
    }

    static Builtin text(String name, UnaryOperator<String> body) {
        return of(name, 1, arguments -> Value.of(body.apply(arguments.string(0))));
    }

    static Builtin text(String name, BinaryOperator<String> body) {
        return of(name, 2, arguments -> Value.of(body.apply(arguments.string(0), arguments.string(1))));
    }

    /** The same function, known to take constant time. */
    Builtin quick() {
        return new Builtin(name, fewest, most, false, body);
    }

    public Value call(Arguments arguments) {
        checkCount(name, arguments.count(), fewest, most);
        Budget budget = arguments.budget();
        budget.spend(CALL_STEPS);
        try {
            if (!readsAll) {
                return body.apply(arguments);
            }
            arguments.values().forEach(budget::spendOn);
            return budget.spendOn(body.apply(arguments));
        } catch (ValueException e) {
            throw e.within("In " + name + "():");
        }
    }

    public static void checkCount(String name, int count, int fewest, int most) {
        if (count < fewest || count > most) {
            String wanted = fewest == most ? "" + fewest : count < fewest ? "at least " + fewest : "at most " + most;
            throw new ValueException("%s() takes %s argument%s, but is given %d."
                    .formatted(name, wanted, (count < fewest ? fewest : most) == 1 ? "" : "s", count));
        }
    }
}
