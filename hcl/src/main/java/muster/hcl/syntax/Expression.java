package muster.hcl.syntax;

import java.util.List;
import muster.hcl.source.SourceRange;
import muster.hcl.value.Value;
import org.jspecify.annotations.Nullable;

/** An expression as written. */
public sealed interface Expression {
    SourceRange range();

    /** A number, a bool, null, or a string without interpolation. */
    record Literal(Value value, SourceRange range) implements Expression {}

    /** A bare name, such as the {@code var} of {@code var.region}. */
    record Name(String name, SourceRange range) implements Expression {}

    record Parentheses(Expression inner, SourceRange range) implements Expression {}

    record Tuple(List<Expression> items, SourceRange range) implements Expression {}

    /** {@code { key = value }}. A bare key is a string literal here. */
    record ObjectOf(List<Member> members, SourceRange range) implements Expression {}

    record Member(Expression key, Expression value) {}

    /** {@code target.name}. */
    record Access(Expression target, String name, SourceRange range) implements Expression {}

    /** {@code target[key]}, or {@code target.0}. */
    record Index(Expression target, Expression key, SourceRange range) implements Expression {}

    /** {@code target[*].rest}: {@code each} is the rest, applied to the name {@link #ELEMENT}. */
    record Splat(Expression target, Expression each, SourceRange range) implements Expression {
        public static final String ELEMENT = "*";
    }

    record Call(String function, List<Expression> arguments, boolean expandsLast, SourceRange range)
            implements Expression {}

    record Not(Expression operand, SourceRange range) implements Expression {}

    record Negate(Expression operand, SourceRange range) implements Expression {}

    record Binary(Operator operator, Expression left, Expression right, SourceRange range) implements Expression {}

    /** {@code condition ? then : otherwise}, and a template's {@code if} directive. */
    record Conditional(Expression condition, Expression then, Expression otherwise, SourceRange range)
            implements Expression {}

    /** {@code for key, value in collection}. */
    record Loop(@Nullable String keyName, String valueName, Expression collection) {}

    /** Makes an object if it has a key, else a tuple. */
    record For(
            Loop loop,
            @Nullable Expression key,
            Expression value,
            boolean groups,
            @Nullable Expression filter,
            SourceRange range)
            implements Expression {}

    /** Parts joined into a string. */
    record Template(List<Expression> parts, SourceRange range) implements Expression {}

    /** A template's {@code for} directive. */
    record Repeat(Loop loop, Expression body, SourceRange range) implements Expression {}
}
