package muster.client.template.language;

import java.util.List;
import java.util.function.Supplier;

/** The parsers' place among the tokens, and how deeply it is nested. */
final class Cursor {
    private static final int MOST_NESTING = 100;

    private final List<Token> tokens;
    private int at;
    private int nesting;

    Cursor(List<Token> tokens) {
        this.tokens = tokens;
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int ahead) {
        return tokens.get(Math.min(at + ahead, tokens.size() - 1));
    }

    Token take() {
        Token token = peek();
        at++;
        return token;
    }

    void close(String action) {
        Token token = take();
        if (token.kind() != Token.Kind.CLOSE) {
            throw token.unexpected("in " + action);
        }
    }

    <T> T nested(Supplier<T> part) {
        if (++nesting > MOST_NESTING) {
            throw new TemplateException(
                    peek().line(), "blocks and parentheses nest more than %d deep".formatted(MOST_NESTING));
        }
        T parsed = part.get();
        nesting--;
        return parsed;
    }

    boolean isNested() {
        return nesting > 1;
    }
}
