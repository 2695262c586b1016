package muster.client.template.language;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import muster.client.template.language.Token.Kind;
import muster.client.template.value.Nil;

/** Parses the inside of actions, and knows which variables are in scope. */
final class PipelineParser {
    private static final Set<String> KEYWORDS =
            Set.of("if", "else", "end", "range", "with", "define", "template", "block", "break", "continue");

    private final Cursor cursor;
    private final Map<String, Integer> calls = new LinkedHashMap<>();
    private Scope<Boolean> scope = new Scope<>(true);

    PipelineParser(Cursor cursor) {
        this.cursor = cursor;
    }

    /** Each function that was named, with the line of its first use. */
    Map<String, Integer> calls() {
        return calls;
    }

    /** Parses a part whose variables end with it. One that is {@code apart} does not see those around it either. */
    <T> T scoped(boolean apart, Supplier<T> part) {
        Scope<Boolean> outer = scope;
        scope = apart ? new Scope<>(true) : outer.inner();
        T parsed = part.get();
        scope = outer;
        return parsed;
    }

    /** Stops before the closing delimiter or parenthesis. */
    Term.Pipeline pipeline(String context) {
        int line = cursor.peek().line();
        List<String> variables = variables(context);
        boolean assigns = !variables.isEmpty() && cursor.take().is("=");
        List<Term.Command> commands = new ArrayList<>();
        while (!atEnd()) {
            commands.add(command(!commands.isEmpty()));
            if (cursor.peek().is("|")) {
                cursor.take();
            }
        }
        if (commands.isEmpty()) {
            throw new TemplateException(line, "missing value for " + context);
        }
        for (String name : variables) {
            if (assigns) {
                requireDeclared(name, line);
            } else {
                scope.declare(name, true);
            }
        }
        return new Term.Pipeline(line, variables, assigns, commands);
    }

    private List<String> variables(String context) {
        if (cursor.peek().kind() != Kind.VARIABLE) {
            return List.of();
        }
        if (isAssignment(cursor.peek(1))) {
            return List.of(cursor.take().text());
        }
        if (!cursor.peek(1).is(",")) {
            return List.of();
        }
        Token first = cursor.take();
        cursor.take();
        Token second = cursor.take();
        if (!context.equals("range") || second.kind() != Kind.VARIABLE || !isAssignment(cursor.peek())) {
            throw new TemplateException(first.line(), "only range can set two variables, as in range $i, $v := ...");
        }
        return List.of(first.text(), second.text());
    }

    private static boolean isAssignment(Token token) {
        return token.is(":=") || token.is("=");
    }

    private boolean atEnd() {
        return cursor.peek().kind() == Kind.CLOSE || cursor.peek().is(")");
    }

    private Term.Command command(boolean piped) {
        Token first = cursor.peek();
        Term head = operand();
        if (piped && (head instanceof Term.Constant || head instanceof Term.Dot)) {
            throw first.unexpected("after |, where a function should be");
        }
        List<Term> arguments = new ArrayList<>();
        while (!atEnd() && !cursor.peek().is("|")) {
            if (!cursor.peek().spaced()) {
                throw cursor.peek().unexpected("in operand");
            }
            arguments.add(operand());
        }
        return new Term.Command(first.line(), head, arguments);
    }

    private Term operand() {
        List<String> names = new ArrayList<>();
        Term receiver;
        if (cursor.peek().kind() == Kind.FIELD) {
            receiver = new Term.Dot();
            names.add(cursor.take().text().substring(1));
        } else {
            receiver = term();
            if (receiver instanceof Term.Constant || receiver instanceof Term.Dot) {
                return receiver;
            }
        }
        while (cursor.peek().kind() == Kind.FIELD && !cursor.peek().spaced()) {
            names.add(cursor.take().text().substring(1));
        }
        return names.isEmpty() ? receiver : new Term.Selection(receiver, names);
    }

    private Term term() {
        Token token = cursor.take();
        if (token.is("(")) {
            Term.Pipeline inner = cursor.nested(() -> pipeline("parentheses"));
            if (!cursor.take().is(")")) {
                throw new TemplateException(token.line(), "unclosed left parenthesis");
            }
            return inner;
        }
        if (token.is(".")) {
            return new Term.Dot();
        }
        return switch (token.kind()) {
            case NUMBER -> new Term.Constant(Literals.number(token));
            case QUOTED -> new Term.Constant(Literals.quoted(token));
            case VARIABLE -> new Term.Variable(requireDeclared(token.text(), token.line()));
            case WORD -> word(token);
            default -> throw token.unexpected("in operand");
        };
    }

    private Term word(Token token) {
        if (KEYWORDS.contains(token.text())) {
            throw token.unexpected("in operand");
        }
        return switch (token.text()) {
            case "true", "false" -> new Term.Constant(token.text().equals("true"));
            case "nil" -> new Term.Constant(Nil.NIL);
            default -> {
                calls.putIfAbsent(token.text(), token.line());
                yield new Term.Call(token.text());
            }
        };
    }

    private String requireDeclared(String name, int line) {
        if (scope.find(name) == null) {
            throw new TemplateException(line, "undefined variable \"" + name + "\"");
        }
        return name;
    }
}
