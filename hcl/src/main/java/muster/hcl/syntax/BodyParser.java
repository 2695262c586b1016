package muster.hcl.syntax;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.SourceRange;
import muster.hcl.value.Value;

/** The structure of the native syntax: attributes and blocks, one to a line. */
final class BodyParser {
    private final Cursor in;
    private final ExpressionParser expressions;

    BodyParser(Cursor in) {
        this.in = in;
        this.expressions = new ExpressionParser(in);
    }

    Body file() {
        return body(0, () -> {
            in.skipLines();
            return in.peek() == Cursor.END;
        });
    }

    private Body body(int start, BooleanSupplier ends) {
        Map<String, Attribute> attributes = new LinkedHashMap<>();
        List<Block> blocks = new ArrayList<>();
        while (!ends.getAsBoolean()) {
            SourceRange name = itemName();
            if (in.accept("=")) {
                Attribute earlier = attributes.put(name.text(), attribute(name));
                if (earlier != null) {
                    throw name.error(
                            "The argument %s is already set on line %d."
                                    .formatted(
                                            Diagnostic.quote(name.text()),
                                            earlier.range().line()),
                            "Remove one of the two.");
                }
            } else {
                blocks.add(block(name));
            }
            endOfLine();
        }
        return new Body(List.copyOf(attributes.values()), blocks, in.since(start));
    }

    private SourceRange itemName() {
        int start = in.skipSpace();
        if (in.name().isEmpty()) {
            throw in.expected(
                    "the name of an argument or a block",
                    switch (in.peek()) {
                        case '"' ->
                            "Names are not quoted. For keys that need quotes, assign a map: env = { \"a.b\" = 1 }.";
                        case '}' -> "Remove it, or add the \"{\" that it closes.";
                        default -> null;
                    });
        }
        return in.since(start);
    }

    private Attribute attribute(SourceRange name) {
        return new Attribute(name.text(), expressions.expression(), name);
    }

    private Block block(SourceRange type) {
        List<String> labels = new ArrayList<>();
        SourceRange header = type;
        while (!in.accept("{")) {
            int start = in.skipSpace();
            labels.add(label(type));
            header = type.through(in.since(start));
        }
        int opening = in.position() - 1;
        return new Block(type.text(), labels, in.lineByLine(() -> blockBody(opening)), header);
    }

    private String label(SourceRange type) {
        if (in.atName()) {
            return in.name();
        }
        if (in.peek() != '"') {
            throw in.expected(
                    "\"=\" or \"{\" after " + Diagnostic.quote(type.text()),
                    in.peek() == '.'
                            ? "For keys with dots, assign a map: env = { \"a.b\" = 1 }."
                            : "An argument is written name = value, and a block has its \"{\" on its first line.");
        }
        Expression label = expressions.quoted();
        if (label instanceof Expression.Literal literal && literal.value() instanceof Value.Str text) {
            return text.value();
        }
        throw label.range()
                .error("A block's label cannot be computed.", "Write it out, or use a dynamic block with labels.");
    }

    private Body blockBody(int opening) {
        in.skipSpace();
        if (in.peek() == '\n' || in.peek() == '}' || in.peek() == Cursor.END) {
            return body(opening, () -> in.closes("}", opening));
        }
        String cure = "A block on one line holds one argument. Start a new line after the \"{\".";
        SourceRange name = itemName();
        if (!in.accept("=")) {
            in.skipSpace();
            throw in.expected("\"=\"", cure);
        }
        Attribute only = attribute(name);
        in.skipSpace();
        if (!in.take("}")) {
            throw in.expected("\"}\"", cure);
        }
        return new Body(List.of(only), List.of(), in.since(opening));
    }

    private void endOfLine() {
        in.skipSpace();
        if (in.peek() != '\n' && in.peek() != Cursor.END) {
            throw in.expected(
                    "the end of the line",
                    in.peek() == ','
                            ? "Arguments are separated by line ends, not commas."
                            : "Give each argument, block and closing brace its own line, and put text in quotes.");
        }
    }
}
