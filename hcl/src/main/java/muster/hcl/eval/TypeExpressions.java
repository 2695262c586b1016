package muster.hcl.eval;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.hcl.function.Builtin;
import muster.hcl.source.HclException;
import muster.hcl.syntax.Expression;
import muster.hcl.value.Conversion;
import muster.hcl.value.Sequence;
import muster.hcl.value.Type;
import muster.hcl.value.Value;

/** Reads a type constraint, such as {@code list(object({ name = string, port = optional(number, 80) }))}. */
final class TypeExpressions {
    private TypeExpressions() {}

    static Type read(Expression expression, Scope scope) {
        scope.budget().spend(1);
        if (expression instanceof Expression.Name name) {
            return switch (name.name()) {
                case "any" -> Type.Primitive.ANY;
                case "bool" -> Type.Primitive.BOOL;
                case "number" -> Type.Primitive.NUMBER;
                case "string" -> Type.Primitive.STRING;
                default -> throw notAType(expression);
            };
        }
        if (!(expression instanceof Expression.Call call) || call.arguments().size() != 1) {
            throw notAType(expression);
        }
        Expression argument = call.arguments().get(0);
        return switch (call.function()) {
            case "list" -> new Type.SequenceOf(Sequence.Kind.LIST, read(argument, scope));
            case "set" -> new Type.SequenceOf(Sequence.Kind.SET, read(argument, scope));
            case "map" -> new Type.MapOf(read(argument, scope));
            case "tuple" -> tuple(argument, scope);
            case "object" -> object(argument, scope);
            default -> throw notAType(expression);
        };
    }

    private static Type tuple(Expression argument, Scope scope) {
        if (!(argument instanceof Expression.Tuple tuple)) {
            throw argument.range().error("A tuple type lists its elements.", "Write tuple([string, number]).");
        }
        return new Type.TupleOf(
                tuple.items().stream().map(item -> read(item, scope)).toList());
    }

    private static Type object(Expression argument, Scope scope) {
        if (!(argument instanceof Expression.ObjectOf object)) {
            throw argument.range().error("An object type names its attributes.", "Write object({ name = string }).");
        }
        SortedMap<String, Type> attributes = new TreeMap<>();
        SortedMap<String, Value> defaults = new TreeMap<>();
        for (Expression.Member member : object.members()) {
            String name = Evaluator.text(member.key(), scope);
            if (member.value() instanceof Expression.Call call
                    && call.function().equals("optional")) {
                List<Expression> arguments = call.arguments();
                Builtin.checkCount("optional", arguments.size(), 1, 2);
                Type type = read(arguments.get(0), scope);
                attributes.put(name, type);
                defaults.put(
                        name,
                        arguments.size() == 1
                                ? Value.NULL
                                : scope.evaluate(
                                        arguments.get(1), value -> Conversion.convert(value, type, scope.budget())));
            } else {
                attributes.put(name, read(member.value(), scope));
            }
        }
        return new Type.ObjectOf(attributes, defaults);
    }

    private static HclException notAType(Expression expression) {
        return expression
                .range()
                .error(
                        "This is not a type.",
                        "Write, without quotes: string, number, bool, any, list(T), set(T), map(T), tuple([T])"
                                + " or object({ name = T }).");
    }
}
