package muster.hcl.syntax;

import java.util.ArrayList;
import java.util.List;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.SourceRange;
import muster.hcl.syntax.Expression.Loop;
import muster.hcl.syntax.Expression.Member;
import org.jspecify.annotations.Nullable;

/** Expressions of the native syntax, by recursive descent. */
final class ExpressionParser {
    private static final List<Operator> OPERATORS = List.of(Operator.values());

    private final Cursor in;

    ExpressionParser(Cursor in) {
        this.in = in;
    }

    Expression expression() {
        int start = in.skipSpace();
        Expression condition = binary(1);
        if (!in.accept("?")) {
            return condition;
        }
        Expression then = in.nested(this::expression);
        in.expect(":", "and the value for a false condition");
        return new Expression.Conditional(condition, then, in.nested(this::expression), in.since(start));
    }

    Expression quoted() {
        return new TemplateParser(in, this).quoted();
    }

    /** What follows the keyword {@code for}, up to the end of the collection. */
    Loop loop() {
        String first = in.expectName("a name for each element");
        String second = in.accept(",") ? in.expectName("a name for each value") : null;
        if (!in.acceptKeyword("in")) {
            in.skipSpace();
            throw in.expected("\"in\"", null);
        }
        return second == null ? new Loop(null, first, expression()) : new Loop(first, second, expression());
    }

    private Expression binary(int weakest) {
        int start = in.skipSpace();
        Expression left = unary();
        for (Operator operator = operator(weakest); operator != null; operator = operator(weakest)) {
            left = new Expression.Binary(operator, left, binary(operator.precedence + 1), in.since(start));
        }
        return left;
    }

    private @Nullable Operator operator(int weakest) {
        int before = in.position();
        in.skipSpace();
        for (Operator operator : OPERATORS) {
            if (operator.precedence >= weakest && in.take(operator.symbol)) {
                return operator;
            }
        }
        in.moveTo(before);
        return null;
    }

    private Expression unary() {
        int start = in.skipSpace();
        if (in.take("-")) {
            return new Expression.Negate(in.nested(this::unary), in.since(start));
        }
        if (in.take("!")) {
            return new Expression.Not(in.nested(this::unary), in.since(start));
        }
        return steps(term(), start);
    }

    /** Applies the attributes, indexes and splats that follow a term. */
    private Expression steps(Expression term, int start) {
        Expression target = term;
        while (true) {
            if (in.accept("[")) {
                target = bracketed(target, start);
            } else if (acceptDot()) {
                target = in.accept("*") ? attributeSplat(target, start) : dotted(target, start);
            } else {
                return target;
            }
        }
    }

    private boolean acceptDot() {
        int before = in.position();
        if (in.accept(".") && !in.at("..")) {
            return true;
        }
        in.moveTo(before);
        return false;
    }

    private Expression dotted(Expression target, int start) {
        int key = in.skipSpace();
        if (!in.atDigit(0)) {
            return new Expression.Access(target, in.expectName("a name after the dot"), in.since(start));
        }
        in.skipDigits();
        return new Expression.Index(target, in.numberFrom(key), in.since(start));
    }

    private Expression bracketed(Expression target, int start) {
        if (in.accept("*")) {
            in.expect("]", "after \"[*\"");
            Expression each = in.nested(() -> steps(element(start), start));
            return new Expression.Splat(target, each, in.since(start));
        }
        return new Expression.Index(target, enclosed("]"), in.since(start));
    }

    /** The older splat, {@code list.*.name}, reaches only as far as the dots do. */
    private Expression attributeSplat(Expression target, int start) {
        Expression each = element(start);
        while (acceptDot()) {
            each = dotted(each, start);
        }
        return new Expression.Splat(target, each, in.since(start));
    }

    private Expression element(int start) {
        return new Expression.Name(Expression.Splat.ELEMENT, in.since(start));
    }

    private Expression enclosed(String bracket) {
        int opening = in.position() - 1;
        Expression inner = in.acrossLines(this::expression);
        close(bracket, opening);
        return inner;
    }

    private void close(String bracket, int opening) {
        if (!in.closes(bracket, opening)) {
            throw in.expected('"' + bracket + '"', null);
        }
    }

    private Expression term() {
        int start = in.position();
        if (in.peek() == '"') {
            return quoted();
        } else if (in.at("<<")) {
            return new TemplateParser(in, this).heredoc();
        } else if (in.atDigit(0)) {
            return in.number(start);
        } else if (in.atName()) {
            return named(start);
        } else if (in.take("(")) {
            return new Expression.Parentheses(enclosed(")"), in.since(start));
        } else if (in.take("[")) {
            return in.acrossLines(() -> in.acceptKeyword("for")
                    ? forExpression(start, "]")
                    : new Expression.Tuple(in.commaSeparated(start, "]", this::expression), in.since(start)));
        } else if (in.take("{")) {
            in.skipLines();
            return in.acceptKeyword("for")
                    ? in.acrossLines(() -> forExpression(start, "}"))
                    : in.lineByLine(() -> object(start));
        }
        throw in.expected("a value", in.at("${") ? "Outside quotes, write the expression without \"${ }\"." : null);
    }

    private Expression named(int start) {
        String name = in.name();
        if (in.accept("(")) {
            return in.acrossLines(() -> call(name, start));
        }
        SourceRange range = in.since(start);
        return Cursor.keyword(name)
                .<Expression>map(value -> new Expression.Literal(value, range))
                .orElseGet(() -> new Expression.Name(name, range));
    }

    private Expression call(String function, int start) {
        int opening = in.position() - 1;
        List<Expression> arguments = new ArrayList<>();
        boolean expands = false;
        while (!in.closes(")", opening)) {
            arguments.add(expression());
            expands = in.accept("...");
            if (expands || !in.accept(",")) {
                close(")", opening);
                break;
            }
        }
        return new Expression.Call(function, List.copyOf(arguments), expands, in.since(start));
    }

    private Expression object(int start) {
        List<Member> members = new ArrayList<>();
        while (!in.closes("}", start)) {
            Expression key = key();
            if (!in.accept("=") && !in.accept(":")) {
                in.skipSpace();
                throw in.expected("\"=\" after the key", "Inside a map, every entry is written key = value.");
            }
            members.add(new Member(key, expression()));
            in.skipSpace();
            if (!in.take(",") && in.peek() != '\n' && in.peek() != '}' && in.peek() != Cursor.END) {
                throw in.expected("a comma, a line end or \"}\"", null);
            }
        }
        return new Expression.ObjectOf(List.copyOf(members), in.since(start));
    }

    private Expression key() {
        boolean bare = in.atName();
        Expression key = expression();
        if (bare && (key instanceof Expression.Name || key instanceof Expression.Literal)) {
            return Cursor.string(key.range().text(), key.range());
        }
        if (bare && References.root(key).isPresent()) {
            throw key.range()
                    .error(
                            "The key " + Diagnostic.quote(key.range().text()) + " is ambiguous.",
                            "Put it in quotes if it is text, or in parentheses if it is a reference.");
        }
        return key;
    }

    private Expression forExpression(int start, String bracket) {
        Loop loop = loop();
        in.expect(":", "after the collection");
        Expression key = null;
        if (bracket.equals("}")) {
            key = expression();
            in.expect("=>", "between the key and the value");
        }
        Expression value = expression();
        boolean groups = key != null && in.accept("...");
        Expression filter = in.acceptKeyword("if") ? expression() : null;
        close(bracket, start);
        return new Expression.For(loop, key, value, groups, filter, in.since(start));
    }
}
