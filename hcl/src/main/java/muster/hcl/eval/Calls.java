package muster.hcl.eval;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import muster.hcl.function.Arguments;
import muster.hcl.function.Builtin;
import muster.hcl.function.Functions;
import muster.hcl.source.Diagnostic;
import muster.hcl.syntax.Expression;
import muster.hcl.value.Conversion;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

/** Function calls. Three functions take expressions rather than values, and so live here. */
final class Calls {
    static final int CAUGHT_ERROR_STEPS = 20;

    private static final List<String> SPECIAL = List.of("try", "can", "convert");

    private Calls() {}

    static Value call(Expression.Call call, Scope scope) {
        return switch (call.function()) {
            case "try" -> firstThatWorks(unevaluated(call, 1, Integer.MAX_VALUE), scope);
            case "can" ->
                Value.of(
                        Evaluator.attempt(unevaluated(call, 1, 1).get(0), scope).isPresent());
            case "convert" -> convert(unevaluated(call, 2, 2), scope);
            default -> ordinary(call, scope);
        };
    }

    private static Value ordinary(Expression.Call call, Scope scope) {
        Builtin function = Functions.named(call.function()).orElseThrow(() -> unknown(call.function(), scope));
        List<Value> values = Evaluator.evaluateAll(call.arguments(), scope);
        if (call.expandsLast()) {
            List<Value> expanded = values.remove(values.size() - 1).asList();
            scope.budget().spend(expanded.size());
            values.addAll(expanded);
        }
        return function.call(
                new Arguments(values, scope.budget(), scope.environment().files()));
    }

    private static ValueException unknown(String name, Scope scope) {
        List<String> known =
                Stream.concat(Functions.names().stream(), SPECIAL.stream()).toList();
        return new ValueException(
                "There is no function named " + Diagnostic.quote(name) + ".",
                scope.budget().didYouMean(name, known));
    }

    private static List<Expression> unevaluated(Expression.Call call, int fewest, int most) {
        if (call.expandsLast()) {
            throw new ValueException("The arguments of " + call.function() + "() cannot be expanded with \"...\".");
        }
        Builtin.checkCount(call.function(), call.arguments().size(), fewest, most);
        return call.arguments();
    }

    /** If none works, the last one's error is the result. */
    private static Value firstThatWorks(List<Expression> choices, Scope scope) {
        for (Expression choice : choices.subList(0, choices.size() - 1)) {
            Optional<Value> value = Evaluator.attempt(choice, scope);
            if (value.isPresent()) {
                return value.get();
            }
        }
        return Evaluator.evaluate(choices.get(choices.size() - 1), scope);
    }

    private static Value convert(List<Expression> arguments, Scope scope) {
        Value value = Evaluator.evaluate(arguments.get(0), scope);
        return Conversion.convert(value, TypeExpressions.read(arguments.get(1), scope), scope.budget());
    }
}
