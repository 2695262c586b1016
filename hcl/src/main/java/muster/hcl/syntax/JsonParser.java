package muster.hcl.syntax;

import java.util.List;
import java.util.function.Supplier;
import muster.hcl.syntax.Expression.Member;
import muster.hcl.value.Value;

/** JSON with positions. Files that people edit may have comments and trailing commas. */
final class JsonParser {
    private final Cursor in;
    private final boolean lenient;

    JsonParser(Cursor in, boolean lenient) {
        this.in = in;
        this.lenient = lenient;
    }

    Expression document() {
        Expression value = value();
        skip();
        if (in.peek() != Cursor.END) {
            throw in.expected("nothing more", null);
        }
        return value;
    }

    private Expression value() {
        int start = skip();
        if (in.peek() == '"') {
            return string();
        } else if (in.take("[")) {
            return new Expression.Tuple(in.nested(() -> items(start, "]", this::value)), in.since(start));
        } else if (in.take("{")) {
            return new Expression.ObjectOf(in.nested(() -> items(start, "}", this::member)), in.since(start));
        } else if (in.atDigit(0) || (in.atDigit(1) && in.take("-"))) {
            return in.number(start);
        }
        Value keyword = Cursor.keyword(in.name()).orElseThrow(() -> {
            in.moveTo(start);
            return in.expected("a JSON value", null);
        });
        return new Expression.Literal(keyword, in.since(start));
    }

    private <T> List<T> items(int opening, String bracket, Supplier<T> item) {
        skip();
        return in.commaSeparated(opening, bracket, () -> {
            T parsed = item.get();
            int end = skip();
            if (!lenient && in.take(",")) {
                skip();
                if (in.at(bracket)) {
                    throw in.expected("another item after the comma", null);
                }
                in.moveTo(end);
            }
            return parsed;
        });
    }

    private Member member() {
        if (in.peek() != '"') {
            throw in.expected("a name in double quotes", "A file that starts with \"{\" is read as JSON.");
        }
        Expression key = string();
        skip();
        in.expect(":", "after the name");
        return new Member(key, value());
    }

    private Expression string() {
        int start = in.position();
        in.take();
        StringBuilder text = new StringBuilder();
        while (!in.take("\"")) {
            Escapes.JSON.takeCharacter(in, start, text);
        }
        return Cursor.string(text.toString(), in.since(start));
    }

    private int skip() {
        while (" \t\r\n".indexOf(in.peek()) >= 0) {
            in.take();
        }
        if (!lenient && (in.at("#") || in.at("/"))) {
            throw in.expected("JSON, which has no comments", null);
        }
        return lenient ? in.skipLines() : in.position();
    }
}
