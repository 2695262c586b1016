package muster.client.template.language;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muster.client.template.language.Token.Kind;

/** Cuts a template into text and the tokens of its actions. Comments and trimmed white space are dropped here. */
final class Lexer {
    private static final String DIGITS = "[\\w.]*+(?:(?<=[eEpP])[-+]\\w*+)?";
    /** Whatever looks like a number, or like the two of a complex one. {@link Literals} judges it. */
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(?=\\.?\\d)" + DIGITS + "(?:[-+](?=\\.?\\d)" + DIGITS + ")?");

    private final String source;
    private final Delimiters delimiters;
    private final Matcher number;
    private final List<Token> tokens = new ArrayList<>();
    private int at;
    private int line = 1;

    private Lexer(String source, Delimiters delimiters) {
        this.source = source;
        this.delimiters = delimiters;
        number = NUMBER.matcher(source);
    }

    static List<Token> tokens(String source, Delimiters delimiters) {
        Lexer lexer = new Lexer(source, delimiters);
        while (lexer.at < source.length()) {
            lexer.textAndAction();
        }
        lexer.tokens.add(new Token(Kind.END, "", lexer.line, false));
        return lexer.tokens;
    }

    private void textAndAction() {
        int open = source.indexOf(delimiters.left(), at);
        if (open < 0) {
            take(Kind.TEXT, source.length(), false);
            return;
        }
        int inside = open + delimiters.left().length();
        boolean trims = source.startsWith("-", inside) && isSpace(inside + 1);
        int end = open;
        while (trims && end > at && isSpace(end - 1)) {
            end--;
        }
        if (end > at) {
            take(Kind.TEXT, end, false);
        }
        moveTo(trims ? inside + 2 : inside);
        if (source.startsWith("/*", at)) {
            comment();
        } else {
            action();
        }
    }

    private void comment() {
        int end = source.indexOf("*/", at + 2);
        if (end < 0) {
            throw new TemplateException(line, "unclosed comment");
        }
        moveTo(end + 2);
        if (!close()) {
            throw new TemplateException(line, "a comment must end right before " + delimiters.right());
        }
    }

    private void action() {
        int firstLine = line;
        tokens.add(new Token(Kind.OPEN, delimiters.left(), line, false));
        boolean spaced = true;
        for (int lastLine = line; ; lastLine = line) {
            if (close()) {
                tokens.add(new Token(Kind.CLOSE, delimiters.right(), lastLine, true));
                return;
            }
            if (at >= source.length()) {
                throw new TemplateException(firstLine, "unclosed action");
            }
            if (isSpace(at)) {
                moveTo(at + 1);
                spaced = true;
            } else {
                token(spaced);
                spaced = false;
            }
        }
    }

    /** Passes the closing delimiter, if it is next. */
    private boolean close() {
        boolean trims = isSpace(at) && source.startsWith("-", at + 1) && source.startsWith(delimiters.right(), at + 2);
        if (!trims && !source.startsWith(delimiters.right(), at)) {
            return false;
        }
        int end = at + delimiters.right().length() + (trims ? 2 : 0);
        while (trims && isSpace(end)) {
            end++;
        }
        moveTo(end);
        return true;
    }

    private void token(boolean spaced) {
        int first = source.codePointAt(at);
        if (first == '"' || first == '\'' || first == '`') {
            take(Kind.QUOTED, endOfQuote((char) first), spaced);
        } else if (number.region(at, source.length()).lookingAt()) {
            take(Kind.NUMBER, number.end(), spaced);
        } else if (first == '$') {
            take(Kind.VARIABLE, endOfName(at + 1), spaced);
        } else if (first == '.' && endOfName(at + 1) > at + 1) {
            take(Kind.FIELD, endOfName(at + 1), spaced);
        } else if (endOfName(at) > at) {
            take(Kind.WORD, endOfName(at), spaced);
        } else {
            take(Kind.SIGN, at + (source.startsWith(":=", at) ? 2 : Character.charCount(first)), spaced);
        }
    }

    private int endOfName(int start) {
        int end = start;
        while (end < source.length()
                && (source.charAt(end) == '_' || Character.isLetterOrDigit(source.codePointAt(end)))) {
            end += Character.charCount(source.codePointAt(end));
        }
        return end;
    }

    private int endOfQuote(char mark) {
        boolean raw = mark == '`';
        for (int end = at + 1; end < source.length() && (raw || source.charAt(end) != '\n'); end++) {
            if (source.charAt(end) == mark) {
                return end + 1;
            }
            if (!raw && source.charAt(end) == '\\') {
                end++;
            }
        }
        throw new TemplateException(line, "unterminated quoted " + (mark == '\'' ? "character" : "string"));
    }

    private boolean isSpace(int position) {
        return position < source.length() && " \t\r\n".indexOf(source.charAt(position)) >= 0;
    }

    private void take(Kind kind, int end, boolean spaced) {
        tokens.add(new Token(kind, source.substring(at, end), line, spaced));
        moveTo(end);
    }

    private void moveTo(int position) {
        for (; at < position; at++) {
            line += source.charAt(at) == '\n' ? 1 : 0;
        }
    }
}
