package muster.hcl.syntax;

import java.util.HexFormat;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.SourceRange;

/** The backslash sequences of quoted strings. */
enum Escapes {
    NATIVE("nrt\"\\", "\n\r\t\"\\", "uU"),
    JSON("nrt\"\\/bf", "\n\r\t\"\\/\b\f", "u"),
    HCL1("nrt\"\\abfv", "\n\r\t\"\\\007\b\f\013", "uUx");

    private final String letters;
    private final String meanings;
    private final String hexLetters;

    Escapes(String letters, String meanings, String hexLetters) {
        this.letters = letters;
        this.meanings = meanings;
        this.hexLetters = hexLetters;
    }

    /** Takes the next character of a quoted string that opened at {@code opening}, decoding it if it is escaped. */
    void takeCharacter(Cursor in, int opening, StringBuilder out) {
        if (in.peek() == Cursor.END || in.peek() == '\n') {
            throw in.range(opening, in.position())
                    .error(
                            "This string is not closed on its line.",
                            "Add the closing quote. For several lines, use \\n or a heredoc.");
        }
        int start = in.position();
        char c = in.take();
        if (c != '\\') {
            out.append(c);
        } else if (letters.indexOf(in.peek()) >= 0) {
            out.append(meanings.charAt(letters.indexOf(in.take())));
        } else if (hexLetters.indexOf(in.peek()) >= 0) {
            out.appendCodePoint(codePoint(in, start));
        } else {
            SourceRange range = in.range(start, start + 2);
            throw range.error(
                    Diagnostic.quote(range.text()) + " is not an escape sequence.",
                    in.at("${") ? "Write \"$${\" for a literal \"${\"." : "Write \"\\\\\" for a backslash.");
        }
    }

    private int codePoint(Cursor in, int start) {
        int digits = switch (in.take()) {
            case 'x' -> 2;
            case 'u' -> 4;
            default -> 8;
        };
        long code = 0;
        for (int i = 0; i < digits; i++) {
            if (!HexFormat.isHexDigit(in.peek())) {
                throw in.since(start)
                        .error(
                                "This escape sequence needs " + digits + " hexadecimal digits.",
                                "Write \"\\\\\" for a backslash.");
            }
            code = code * 16 + HexFormat.fromHexDigit(in.take());
        }
        boolean surrogate = code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE;
        if (code > Character.MAX_CODE_POINT || (surrogate && this != JSON)) {
            throw in.since(start).error("U+%X is not a Unicode character.".formatted(code));
        }
        return (int) code;
    }
}
