package muster.client.template.language;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muster.client.template.value.Complex;
import muster.client.template.value.Quoting;
import muster.client.template.value.Utf8;

/** Reads constants, which are written as in Go. */
final class Literals {
    private static final int LONGEST_NUMBER = 400;
    private static final Pattern INTEGER =
            Pattern.compile("([-+]?)(?:0[xX](\\p{XDigit}+)|0[bB]([01]+)|0[oO]?([0-7]+)|(0|[1-9]\\d*))");
    private static final String FRACTION =
            "(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?|0[xX](?:\\p{XDigit}+\\.?\\p{XDigit}*|\\.\\p{XDigit}+)[pP][-+]?\\d+";
    private static final Pattern REAL = Pattern.compile("[-+]?(?!\\d+$)(?:" + FRACTION + ")");
    private static final Pattern COMPLEX =
            Pattern.compile("(?:([-+]?(?:" + FRACTION + "))(?=[-+]))?([-+]?(?:" + FRACTION + "))i");
    private static final Pattern DIGIT_SEPARATOR = Pattern.compile("(?<=[\\p{XDigit}xXoO])_(?=\\p{XDigit})");
    private static final Pattern NUMBERED_ESCAPE =
            Pattern.compile("x\\p{XDigit}{2}|[0-3][0-7]{2}|u\\p{XDigit}{4}|U00\\p{XDigit}{6}");

    private Literals() {}

    static Object number(Token token) {
        String text = token.text().length() > LONGEST_NUMBER
                ? ""
                : DIGIT_SEPARATOR.matcher(token.text()).replaceAll("");
        Matcher integer = INTEGER.matcher(text);
        if (integer.matches()) {
            return integer(integer, token);
        }
        if (REAL.matcher(text).matches() && Double.isFinite(Double.parseDouble(text))) {
            return Double.parseDouble(text);
        }
        Matcher complex = COMPLEX.matcher(text);
        if (!complex.matches()) {
            throw token.unexpected("where a number should be");
        }
        return new Complex(
                Double.parseDouble(requireNonNullElse(complex.group(1), "0")), Double.parseDouble(complex.group(2)));
    }

    private static long integer(Matcher parts, Token token) {
        int[] radixes = {16, 2, 8, 10};
        int form = 0;
        while (parts.group(form + 2) == null) {
            form++;
        }
        try {
            return Long.parseLong(parts.group(1) + parts.group(form + 2), radixes[form]);
        } catch (NumberFormatException e) {
            throw new TemplateException(token.line(), "integer overflow: " + token.text());
        }
    }

    /** A string, or the number of a character. */
    static Object quoted(Token token) {
        char mark = token.text().charAt(0);
        String inside = token.text().substring(1, token.text().length() - 1);
        if (mark == '`') {
            return inside.replace("\r", "");
        }
        byte[] bytes = unescape(inside, mark, token);
        String text = Utf8.decode(bytes);
        if (mark == '"') {
            return text;
        }
        if (text.codePointCount(0, text.length()) != 1) {
            throw token.unexpected("where one character should be");
        }
        return (long) (bytes.length == 1 ? bytes[0] & 0xFF : text.codePointAt(0));
    }

    private static byte[] unescape(String text, char mark, Token token) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Matcher numbered = NUMBERED_ESCAPE.matcher(text);
        int done = 0;
        for (int at = text.indexOf('\\'); at >= 0; at = text.indexOf('\\', done)) {
            out.writeBytes(Utf8.encode(text.substring(done, at)));
            char letter = text.charAt(at + 1);
            int simple = Quoting.LETTERS.indexOf(letter);
            if (simple >= 0 || letter == mark) {
                out.write(simple >= 0 ? Quoting.CONTROLS.charAt(simple) : mark);
                done = at + 2;
            } else if (numbered.region(at + 1, text.length()).lookingAt()) {
                out.writeBytes(numbered(numbered.group(), token));
                done = numbered.end();
            } else {
                throw new TemplateException(token.line(), "invalid escape \\" + letter + " in a quoted string");
            }
        }
        out.writeBytes(Utf8.encode(text.substring(done)));
        return out.toByteArray();
    }

    private static byte[] numbered(String escape, Token token) {
        char form = escape.charAt(0);
        int number = Character.isDigit(form) ? Integer.parseInt(escape, 8) : Integer.parseInt(escape.substring(1), 16);
        if (form != 'u' && form != 'U') {
            return new byte[] {(byte) number};
        }
        if (!Character.isValidCodePoint(number) || Character.getType(number) == Character.SURROGATE) {
            throw new TemplateException(token.line(), "\\" + escape + " is no character");
        }
        return Character.toString(number).getBytes(UTF_8);
    }
}
