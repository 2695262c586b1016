package muster.http.filter;

import java.util.ArrayList;
import java.util.List;

/** Cuts a filter into words, quoted strings and signs. */
final class FilterLexer {
    enum Kind {
        WORD,
        STRING,
        SIGN,
        END
    }

    record Token(Kind kind, String text, int offset) {
        boolean is(String expected) {
            return kind != Kind.STRING && text.equals(expected);
        }
    }

    private final String text;
    private int at;

    private FilterLexer(String text) {
        this.text = text;
    }

    static List<Token> tokens(String text) {
        FilterLexer lexer = new FilterLexer(text);
        List<Token> tokens = new ArrayList<>();
        Token token;
        do {
            token = lexer.next();
            tokens.add(token);
        } while (token.kind() != Kind.END);
        return tokens;
    }

    private Token next() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        int start = at;
        if (at == text.length()) {
            return new Token(Kind.END, "", start);
        }
        char first = text.charAt(at);
        if (first == '"' || first == '`') {
            return new Token(Kind.STRING, quoted(first), start);
        }
        if (!inWord(first)) {
            at += text.startsWith("==", at) || text.startsWith("!=", at) ? 2 : 1;
            return new Token(Kind.SIGN, text.substring(start, at), start);
        }
        while (at < text.length() && inWord(text.charAt(at))) {
            at++;
        }
        return new Token(Kind.WORD, text.substring(start, at), start);
    }

    private static boolean inWord(char c) {
        return Character.isLetterOrDigit(c) || "_-./".indexOf(c) >= 0;
    }

    private String quoted(char quote) {
        int start = at++;
        StringBuilder value = new StringBuilder();
        while (at < text.length()) {
            char c = text.charAt(at++);
            if (c == quote) {
                return value.toString();
            }
            value.append(c == '\\' && quote == '"' && at < text.length() ? unescaped(text.charAt(at++)) : c);
        }
        throw Filter.invalid("the string at column %d is not closed".formatted(start + 1));
    }

    private char unescaped(char c) {
        return switch (c) {
            case '"', '\\' -> c;
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            default ->
                throw Filter.invalid(
                        "unknown escape at column %d: double the backslash, or quote with backticks".formatted(at - 1));
        };
    }
}
