package muster.hcl.eval;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import muster.hcl.source.Diagnostic;
import muster.hcl.syntax.Expression;
import muster.hcl.value.BoundedText;
import muster.hcl.value.Elements;
import muster.hcl.value.Mapping;
import muster.hcl.value.Sequence;
import muster.hcl.value.Value;
import org.jspecify.annotations.Nullable;

/** The expressions that visit each element of a collection. */
final class Loops {
    private Loops() {}

    static Value collect(Expression.For loop, Scope scope) {
        Expression key = loop.key();
        if (key == null) {
            List<Value> items = new ArrayList<>();
            each(loop.loop(), loop.filter(), scope, inner -> items.add(Evaluator.evaluate(loop.value(), inner)));
            return Sequence.tuple(items);
        }
        Map<String, List<Value>> groups = new HashMap<>();
        each(loop.loop(), loop.filter(), scope, inner -> {
            String name = Evaluator.text(key, inner);
            List<Value> group = groups.computeIfAbsent(name, unused -> new ArrayList<>(1));
            if (!group.isEmpty() && !loop.groups()) {
                throw key.range()
                        .error(
                                "Two elements give the key " + Diagnostic.quote(name) + ".",
                                "To group their values, put \"...\" after the value.");
            }
            group.add(Evaluator.evaluate(loop.value(), inner));
        });
        Map<String, Value> entries = new HashMap<>();
        groups.forEach((name, group) -> entries.put(name, loop.groups() ? Sequence.tuple(group) : group.get(0)));
        return Mapping.object(entries);
    }

    static Value repeat(Expression.Repeat repeat, Scope scope) {
        BoundedText joined = new BoundedText();
        each(repeat.loop(), null, scope, inner -> joined.append(Evaluator.text(repeat.body(), inner)));
        return joined.toValue();
    }

    /** Null has no elements, and anything else that is not a list is its own only one. */
    static Value splat(Expression.Splat splat, Scope scope) {
        Value target = Evaluator.evaluate(splat.target(), scope);
        List<Value> elements =
                target instanceof Sequence ? target.asList() : target.isNull() ? List.of() : List.of(target);
        List<Value> results = new ArrayList<>();
        for (Value element : elements) {
            results.add(Evaluator.evaluate(splat.each(), scope.with(Expression.Splat.ELEMENT, element)));
        }
        boolean uniform = target instanceof Sequence sequence && sequence.kind() != Sequence.Kind.TUPLE;
        return uniform ? Sequence.list(results) : Sequence.tuple(results);
    }

    private static void each(Expression.Loop loop, @Nullable Expression filter, Scope scope, Consumer<Scope> body) {
        Elements.forEach(Evaluator.evaluate(loop.collection(), scope), (key, value) -> {
            scope.budget().spendOn(key);
            Scope keyed = loop.keyName() == null ? scope : scope.with(loop.keyName(), key);
            Scope inner = keyed.with(loop.valueName(), value);
            if (filter == null || Evaluator.evaluate(filter, inner, Value::asBool)) {
                body.accept(inner);
            }
        });
    }
}
