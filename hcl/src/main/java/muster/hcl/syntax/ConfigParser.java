package muster.hcl.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.Limits;
import muster.hcl.source.SourceRange;
import muster.hcl.syntax.Expression.Member;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

/**
 * HCL1, in which agent configuration is written. It has no expressions, so {@code ${...}} is text; keys may be
 * quoted, dotted or repeated; line ends mean nothing, and a comma may follow any item.
 */
final class ConfigParser {
    private static final Pattern HEXADECIMAL_OR_OCTAL = Pattern.compile("-?0([xX]\\p{XDigit}{1,15}|[0-7]{1,20})");

    private final Cursor in;

    ConfigParser(Cursor in) {
        this.in = in;
    }

    Body file() {
        return in.acrossLines(() -> body(0, () -> {
            in.skipLines();
            return in.peek() == Cursor.END;
        }));
    }

    private Body body(int start, BooleanSupplier ends) {
        List<Attribute> attributes = new ArrayList<>();
        List<Block> blocks = new ArrayList<>();
        while (!ends.getAsBoolean()) {
            Expression.Literal key = key("the name of a setting or a block");
            String name = key.value().asString();
            if (in.accept("=")) {
                attributes.add(new Attribute(name, value(), key.range()));
            } else {
                blocks.add(block(name, key.range()));
            }
            in.accept(",");
        }
        return new Body(attributes, blocks, in.since(start));
    }

    private Block block(String type, SourceRange typeRange) {
        List<String> labels = new ArrayList<>();
        SourceRange header = typeRange;
        while (!in.accept("{")) {
            in.skipSpace();
            if (labels.size() == Limits.NESTING || (!in.atName() && in.peek() != '"')) {
                throw typeRange.error(
                        "Expected \"=\" or \"{\" after " + Diagnostic.quote(type) + ".",
                        "A setting is written name = value, and a block name { ... }.");
            }
            Expression.Literal label = key("a label");
            labels.add(label.value().asString());
            header = typeRange.through(label.range());
        }
        return new Block(type, labels, braced(), header);
    }

    private Body braced() {
        int opening = in.position() - 1;
        return in.nested(() -> body(opening, () -> in.closes("}", opening)));
    }

    private Expression.Literal key(String what) {
        int start = in.skipSpace();
        if (in.peek() == '"') {
            return string();
        }
        in.expectName(what);
        skipWord();
        SourceRange range = in.since(start);
        return Cursor.string(range.text(), range);
    }

    private void skipWord() {
        while (Character.isLetterOrDigit(in.peek()) || "._-".indexOf(in.peek()) >= 0) {
            in.take();
        }
    }

    private Expression value() {
        int start = in.skipSpace();
        if (in.peek() == '"') {
            return string();
        } else if (in.at("<<")) {
            return heredoc();
        } else if (in.take("[")) {
            return new Expression.Tuple(in.nested(() -> in.commaSeparated(start, "]", this::value)), in.since(start));
        } else if (in.take("{")) {
            return asObject(braced());
        }
        skipWord();
        if (in.position() == start) {
            throw in.expected("a value", null);
        }
        return word(in.since(start));
    }

    private Expression word(SourceRange range) {
        String word = range.text();
        try {
            Value value = HEXADECIMAL_OR_OCTAL.matcher(word).matches()
                    ? Value.of(Long.decode(word))
                    : Cursor.keyword(word)
                            .orElseGet(() -> Value.of(Value.of(word).asNumber()));
            return new Expression.Literal(value, range);
        } catch (ValueException e) {
            throw range.error(
                    "Expected a value, but found " + Diagnostic.quote(word) + ".", "Put text in double quotes.");
        }
    }

    /** A block inside a value is one more entry, with a level of keys for each label. */
    private Expression asObject(Body body) {
        List<Member> members = new ArrayList<>();
        for (Attribute attribute : body.attributes()) {
            members.add(new Member(Cursor.string(attribute.name(), attribute.range()), attribute.expression()));
        }
        for (Block block : body.blocks()) {
            Expression inner = asObject(block.body());
            for (int i = block.labels().size() - 1; i >= 0; i--) {
                Member labelled = new Member(Cursor.string(block.labels().get(i), block.range()), inner);
                inner = new Expression.ObjectOf(List.of(labelled), block.range());
            }
            members.add(new Member(Cursor.string(block.type(), block.range()), inner));
        }
        return new Expression.ObjectOf(List.copyOf(members), body.range());
    }

    private Expression.Literal string() {
        int start = in.position();
        in.take();
        StringBuilder text = new StringBuilder();
        int braces = 0;
        while (braces > 0 || !in.take("\"")) {
            // Quotes between "${" and its "}" do not end the string.
            if (braces == 0 ? in.at("${") : in.peek() == '{') {
                text.append(in.take("$") ? "$" : "");
                braces++;
            } else if (braces > 0 && in.peek() == '}') {
                braces--;
            }
            Escapes.HCL1.takeCharacter(in, start, text);
        }
        return Cursor.string(text.toString(), in.since(start));
    }

    private Expression heredoc() {
        Heredoc heredoc = Heredoc.open(in);
        List<String> lines = new ArrayList<>();
        while (!heredoc.closes(in)) {
            int start = in.position();
            in.moveTo(in.lineEnd());
            in.take("\n");
            lines.add(in.since(start).text().replace("\r\n", "\n"));
        }
        int margin = heredoc.indented()
                ? lines.stream()
                        .flatMapToInt(line -> Heredoc.indentOf(line).stream())
                        .min()
                        .orElse(0)
                : 0;
        String text =
                lines.stream().map(line -> Heredoc.withoutMargin(line, margin)).collect(Collectors.joining());
        return Cursor.string(text, in.since(heredoc.range().start()));
    }
}
