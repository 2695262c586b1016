package muster.hcl.eval;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import muster.hcl.source.HclException;
import muster.hcl.syntax.Expression;
import muster.hcl.value.BoundedText;
import muster.hcl.value.Conversion;
import muster.hcl.value.Mapping;
import muster.hcl.value.Sequence;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

/** Gives expressions their values. A {@link ValueException} is located at the innermost expression that it leaves. */
final class Evaluator {
    private Evaluator() {}

    static Value evaluate(Expression expression, Scope scope) {
        try {
            scope.budget().enter();
            return valueOf(expression, scope);
        } catch (ValueException e) {
            throw e.at(expression.range());
        } finally {
            scope.budget().leave();
        }
    }

    static <T> T evaluate(Expression expression, Scope scope, Function<Value, T> conversion) {
        Value value = evaluate(expression, scope);
        try {
            return conversion.apply(value);
        } catch (ValueException e) {
            throw e.at(expression.range());
        }
    }

    /** Evaluates to a string, paying for its length. */
    static String text(Expression expression, Scope scope) {
        return evaluate(
                expression, scope, value -> scope.budget().spendOn(value).asString());
    }

    /** Evaluates where a mistake is no failure. Running out of budget still is. */
    static Optional<Value> attempt(Expression expression, Scope scope) {
        try {
            return Optional.of(scope.budget().catching(() -> evaluate(expression, scope)));
        } catch (HclException e) {
            scope.budget().spend(Calls.CAUGHT_ERROR_STEPS);
            return Optional.empty();
        }
    }

    private static Value valueOf(Expression expression, Scope scope) {
        if (expression instanceof Expression.Literal literal) {
            return literal.value();
        } else if (Traversals.isDeferred(expression, scope)) {
            return scope.budget().spendOn(Traversals.deferredText(expression));
        } else if (expression instanceof Expression.Name name) {
            return scope.lookUp(name);
        } else if (expression instanceof Expression.Parentheses parentheses) {
            return evaluate(parentheses.inner(), scope);
        } else if (expression instanceof Expression.Access access) {
            return Traversals.step(access.target(), Value.of(access.name()), scope);
        } else if (expression instanceof Expression.Index index) {
            return Traversals.step(index.target(), evaluate(index.key(), scope), scope);
        } else if (expression instanceof Expression.Splat splat) {
            return Loops.splat(splat, scope);
        } else if (expression instanceof Expression.Tuple tuple) {
            return Sequence.tuple(evaluateAll(tuple.items(), scope));
        } else if (expression instanceof Expression.ObjectOf object) {
            return object(object, scope);
        } else if (expression instanceof Expression.Template template) {
            return template(template, scope);
        } else if (expression instanceof Expression.Call call) {
            return Calls.call(call, scope);
        } else if (expression instanceof Expression.Not not) {
            return Value.of(!evaluate(not.operand(), scope, Value::asBool));
        } else if (expression instanceof Expression.Negate negate) {
            return Value.of(Operators.number(negate.operand(), scope).negate());
        } else if (expression instanceof Expression.Binary binary) {
            return Operators.apply(binary, scope);
        } else if (expression instanceof Expression.Conditional conditional) {
            return conditional(conditional, scope);
        } else if (expression instanceof Expression.For loop) {
            return Loops.collect(loop, scope);
        }
        return Loops.repeat((Expression.Repeat) expression, scope);
    }

    static List<Value> evaluateAll(List<Expression> expressions, Scope scope) {
        List<Value> values = new ArrayList<>(expressions.size());
        for (Expression expression : expressions) {
            values.add(evaluate(expression, scope));
        }
        return values;
    }

    private static Value object(Expression.ObjectOf object, Scope scope) {
        Map<String, Value> entries = new HashMap<>();
        for (Expression.Member member : object.members()) {
            entries.put(text(member.key(), scope), evaluate(member.value(), scope));
        }
        return Mapping.object(entries);
    }

    private static Value template(Expression.Template template, Scope scope) {
        BoundedText joined = new BoundedText();
        for (Expression part : template.parts()) {
            joined.append(text(part, scope));
        }
        return joined.toValue();
    }

    /** The branch not taken may fail. If it does not, it has a say in the type of the result. */
    private static Value conditional(Expression.Conditional conditional, Scope scope) {
        boolean holds = evaluate(conditional.condition(), scope, Value::asBool);
        Value chosen = evaluate(holds ? conditional.then() : conditional.otherwise(), scope);
        if (chosen instanceof Value.Str || chosen.isNull()) {
            return chosen;
        }
        Optional<Value> other = attempt(holds ? conditional.otherwise() : conditional.then(), scope);
        try {
            return other.isEmpty()
                    ? chosen
                    : Conversion.unify(List.of(chosen, other.get()), scope.budget())
                            .get(0);
        } catch (ValueException e) {
            scope.budget().check();
            throw e.within("The two results of this condition differ in type.");
        }
    }
}
