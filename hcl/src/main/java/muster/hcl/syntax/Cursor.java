package muster.hcl.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.HclException;
import muster.hcl.source.Limits;
import muster.hcl.source.Source;
import muster.hcl.source.SourceRange;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;
import org.jspecify.annotations.Nullable;

/** A position in a source, with the lexical rules and the limits that all the parsers share. */
final class Cursor {
    static final int END = -1;

    private final Source source;
    private final String text;
    private int position;
    private int nesting;
    private int nodes;
    private boolean newlinesMatter = true;

    Cursor(Source source) {
        this.source = source;
        this.text = source.text();
    }

    int position() {
        return position;
    }

    void moveTo(int offset) {
        position = offset;
    }

    int peek() {
        return peek(0);
    }

    int peek(int ahead) {
        return position + ahead < text.length() ? text.charAt(position + ahead) : END;
    }

    char take() {
        return text.charAt(position++);
    }

    boolean at(String expected) {
        return text.startsWith(expected, position);
    }

    /** Takes the text if it is right here. */
    boolean take(String expected) {
        boolean found = at(expected);
        if (found) {
            position += expected.length();
        }
        return found;
    }

    /** Takes the symbol if it is next after any space. Otherwise stays, so that ranges end at their last token. */
    boolean accept(String symbol) {
        int before = position;
        skipSpace();
        if (take(symbol)) {
            return true;
        }
        position = before;
        return false;
    }

    boolean acceptKeyword(String keyword) {
        int before = position;
        skipSpace();
        if (at(keyword) && name().equals(keyword)) {
            return true;
        }
        position = before;
        return false;
    }

    void expect(String symbol, String purpose) {
        if (!accept(symbol)) {
            skipSpace();
            throw expected('"' + symbol + "\" " + purpose, null);
        }
    }

    void expectEnd() {
        skipLines();
        if (peek() != END) {
            throw expected("nothing more", null);
        }
    }

    /** Skips spaces and comments, and line ends too where they mean nothing. Returns the new position. */
    int skipSpace() {
        return skip(!newlinesMatter);
    }

    int skipLines() {
        return skip(true);
    }

    private int skip(boolean lines) {
        while (true) {
            int c = peek();
            if (c == ' ' || c == '\t' || (c == '\r' && peek(1) == '\n') || (c == '\n' && lines)) {
                position++;
            } else if (c == '#' || (c == '/' && peek(1) == '/')) {
                position = lineEnd();
            } else if (c == '/' && peek(1) == '*') {
                int close = text.indexOf("*/", position + 2);
                if (close < 0) {
                    throw range(position, position + 2).error("This comment is never closed.", "End it with \"*/\".");
                }
                position = close + 2;
            } else {
                return position;
            }
        }
    }

    /** The offset of the next line feed, or of the end of the text. */
    int lineEnd() {
        int newline = text.indexOf('\n', position);
        return newline < 0 ? text.length() : newline;
    }

    boolean atName() {
        return peek() == '_' || (peek() != END && Character.isUnicodeIdentifierStart(text.codePointAt(position)));
    }

    /** Takes the name that is right here, which is empty if there is none. */
    String name() {
        int start = position;
        if (atName()) {
            while (peek() != END && continuesName(text.codePointAt(position))) {
                position = text.offsetByCodePoints(position, 1);
            }
        }
        if (position - start > Limits.NAME_LENGTH) {
            throw range(start, position)
                    .error("This name is longer than the limit of " + Limits.NAME_LENGTH + " characters.");
        }
        return text.substring(start, position);
    }

    private static boolean continuesName(int c) {
        return c == '-' || (Character.isUnicodeIdentifierPart(c) && !Character.isIdentifierIgnorable(c));
    }

    String expectName(String what) {
        skipSpace();
        if (!atName()) {
            throw expected(what, null);
        }
        return name();
    }

    boolean atDigit(int ahead) {
        return peek(ahead) >= '0' && peek(ahead) <= '9';
    }

    void skipDigits() {
        while (atDigit(0)) {
            position++;
        }
    }

    /** Takes a decimal number whose sign, if it has one, was taken from {@code start} on. */
    Expression.Literal number(int start) {
        skipDigits();
        if (peek() == '.' && atDigit(1)) {
            position++;
            skipDigits();
        }
        int sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
        if ((peek() == 'e' || peek() == 'E') && atDigit(1 + sign)) {
            position += 1 + sign;
            skipDigits();
        }
        return numberFrom(start);
    }

    Expression.Literal numberFrom(int start) {
        SourceRange range = since(start);
        try {
            return new Expression.Literal(Value.of(Value.of(range.text()).asNumber()), range);
        } catch (ValueException e) {
            throw e.at(range);
        }
    }

    static Expression.Literal string(String value, SourceRange range) {
        try {
            return new Expression.Literal(Value.of(value), range);
        } catch (ValueException e) {
            throw e.at(range);
        }
    }

    /** The value of {@code true}, {@code false} or {@code null}. */
    static Optional<Value> keyword(String name) {
        return switch (name) {
            case "true" -> Optional.of(Value.of(true));
            case "false" -> Optional.of(Value.of(false));
            case "null" -> Optional.of(Value.NULL);
            default -> Optional.empty();
        };
    }

    /** Parses one level deeper, where line ends are mere space. */
    <T> T acrossLines(Supplier<T> parse) {
        return nested(false, parse);
    }

    /** Parses one level deeper, where a line end closes an item. */
    <T> T lineByLine(Supplier<T> parse) {
        return nested(true, parse);
    }

    <T> T nested(Supplier<T> parse) {
        return nested(newlinesMatter, parse);
    }

    private <T> T nested(boolean newlines, Supplier<T> parse) {
        if (++nesting > Limits.NESTING) {
            throw range(position, position)
                    .error("This is nested deeper than the limit of " + Limits.NESTING + " levels.");
        }
        boolean outer = newlinesMatter;
        newlinesMatter = newlines;
        T parsed = parse.get();
        newlinesMatter = outer;
        nesting--;
        return parsed;
    }

    /** The range from {@code start} to here. Each piece of syntax asks for one, so they are counted here. */
    SourceRange since(int start) {
        if (++nodes > Limits.SYNTAX_NODES) {
            throw range(start, position)
                    .error("The file has more than the limit of " + Limits.SYNTAX_NODES + " blocks and expressions.");
        }
        return range(start, position);
    }

    SourceRange range(int start, int end) {
        return source.range(start, Math.min(end, text.length()));
    }

    /** Takes the closing bracket if it is next, on whatever line. The file's end is blamed on the opening one. */
    boolean closes(String bracket, int opening) {
        skipLines();
        if (peek() == END) {
            throw range(opening, opening + 1)
                    .error(
                            "This \"" + text.charAt(opening) + "\" is never closed.",
                            "Add the missing \"" + bracket + "\", here or in something inside it.");
        }
        return take(bracket);
    }

    /** Parses items separated by commas, which may also follow the last, and takes the closing bracket. */
    <T> List<T> commaSeparated(int opening, String bracket, Supplier<T> item) {
        List<T> items = new ArrayList<>();
        while (!closes(bracket, opening)) {
            items.add(item.get());
            if (closes(bracket, opening)) {
                break;
            }
            if (!take(",")) {
                throw expected("a comma or \"" + bracket + '"', "Put a comma between items.");
            }
        }
        return List.copyOf(items);
    }

    /** An error at the next token. Characters that word processors and other languages bring have their own cure. */
    HclException expected(String what, @Nullable String cure) {
        int start = position;
        int c = peek() == END ? END : text.codePointAt(start);
        int end = start + Math.max(name().length(), Character.charCount(c));
        String found = Diagnostic.quote(range(start, end).text());
        if (c == END || c == '\n') {
            found = c == END ? "the end of the file" : "the end of the line";
        } else if (c == '"') {
            found = "a string";
        } else if (Character.isISOControl(c) || Character.isSpaceChar(c) || Character.isIdentifierIgnorable(c)) {
            found = "the invisible character U+%04X".formatted(c);
        }
        String likelier = switch (c) {
            case '\'', '`', '\u2018', '\u2019', '\u201C', '\u201D' -> "Write strings in plain double quotes.";
            case ';' -> "Start a new line in place of the semicolon.";
            case '\r' -> "Save the file with LF or CRLF line ends.";
            case '\u00A0', '\u202F', '\u200B', '\uFEFF' -> "Replace it with an ordinary space.";
            default -> cure;
        };
        return range(start, end).error("Expected " + what + ", but found " + found + ".", likelier);
    }
}
