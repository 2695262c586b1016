package muster.client.template.value;

import java.util.HexFormat;

/** Writes text as a literal of Go's. */
public final class Quoting {
    /** The characters that have an escape of one letter, and at the same positions, those letters. */
    public static final String CONTROLS = "\007\b\f\n\r\t\013\\";

    public static final String LETTERS = "abfnrtv\\";

    private Quoting() {}

    public static String quote(String text) {
        return quote(text, '"', false);
    }

    static String quote(String text, char mark, boolean asciiOnly) {
        StringBuilder out = new StringBuilder().append(mark);
        text.codePoints().forEach(character -> {
            int control = CONTROLS.indexOf(character);
            if (character == mark) {
                out.append('\\').append(mark);
            } else if (control >= 0) {
                out.append('\\').append(LETTERS.charAt(control));
            } else if (isPrintable(character) && (character < 0x80 || !asciiOnly)) {
                out.appendCodePoint(character);
            } else if (character < 0x80 || Utf8.isStrayByte(character)) {
                out.append("\\x").append(HexFormat.of().toHexDigits((byte) character));
            } else if (Character.isBmpCodePoint(character)) {
                out.append("\\u").append(HexFormat.of().toHexDigits((char) character));
            } else {
                out.append("\\U").append(HexFormat.of().toHexDigits(character));
            }
            Values.checkLength(out.length());
        });
        return out.append(mark).toString();
    }

    /** Letters, marks, numbers, punctuation, symbols and the ASCII space. */
    public static boolean isPrintable(int character) {
        return switch (Character.getType(character)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.PRIVATE_USE,
                    Character.SURROGATE,
                    Character.UNASSIGNED,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> false;
            case Character.SPACE_SEPARATOR -> character == ' ';
            default -> true;
        };
    }
}
