package muster.client.template.value;

import java.math.BigInteger;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One directive of a format, such as {@code %-8.2f}.
 *
 * @param precision negative for none
 */
record Verb(char letter, String flags, int width, int precision) {
    static final Verb PLAIN = new Verb('v', "", 0, -1);

    String format(Object value) {
        StringBuilder out = new StringBuilder();
        if (letter == 'T') {
            return padded(Values.typeName(value));
        }
        append(out, Values.walkable(value));
        return out.toString();
    }

    private void append(StringBuilder out, Object given) {
        Object value = Values.plain(given);
        if (value instanceof List<?> list) {
            out.append('[');
            appendAll(out, list, null);
            out.append(']');
        } else if (value instanceof Dict dict) {
            out.append("map[");
            appendAll(out, dict.entries().values(), dict.entries().keySet().iterator());
            out.append(']');
        } else if (value instanceof Struct struct) {
            out.append('{');
            appendAll(
                    out,
                    struct.fields().values(),
                    has('+') ? struct.fields().keySet().iterator() : null);
            out.append('}');
        } else {
            String text = scalar(value);
            out.append(text != null ? text : "%!" + letter + "(" + described(value) + ")");
        }
        Values.checkLength(out.length());
    }

    private void appendAll(StringBuilder out, Collection<?> values, @Nullable Iterator<String> names) {
        String separator = "";
        for (Object value : values) {
            out.append(separator).append(names == null ? "" : names.next() + ":");
            append(out, value);
            separator = " ";
        }
    }

    /** How a value is shown in a complaint. */
    static String described(Object value) {
        return value == Nil.NIL ? "<nil>" : Values.typeName(value) + "=" + Values.text(value);
    }

    /** Null if the verb is not for this type. */
    private @Nullable String scalar(Object value) {
        if (value instanceof String text) {
            return text(text);
        }
        if (value instanceof Long number) {
            return integer(number);
        }
        if (value instanceof Double number) {
            return fraction(number);
        }
        if (value instanceof Complex complex) {
            String imaginary =
                    new Verb(letter == 'v' ? 'g' : letter, flags + "+", width, precision).fraction(complex.imaginary());
            return imaginary == null ? null : "(" + fraction(complex.real()) + imaginary + "i)";
        }
        if (value instanceof Boolean flag) {
            return letter == 'v' || letter == 't' ? padded(flag.toString()) : null;
        }
        return letter == 'v' ? padded("<nil>") : null;
    }

    private @Nullable String text(String whole) {
        if (letter == 'x' || letter == 'X') {
            byte[] bytes = Utf8.encode(whole);
            HexFormat hex = has(' ') ? HexFormat.ofDelimiter(" ").withPrefix(has('#') ? "0x" : "") : HexFormat.of();
            String digits = hex.formatHex(bytes, 0, precision < 0 ? bytes.length : Math.min(precision, bytes.length));
            return padded(cased((has('#') && !has(' ') && !digits.isEmpty() ? "0x" : "") + digits));
        }
        String text = precision >= 0 && precision < whole.codePointCount(0, whole.length())
                ? whole.substring(0, whole.offsetByCodePoints(0, precision))
                : whole;
        return switch (letter) {
            case 's' -> padded(text);
            case 'v' -> padded(has('#') ? Quoting.quote(text) : text);
            case 'q' ->
                padded(
                        has('#') && text.codePoints().allMatch(c -> c == '\t' || (c != '`' && Quoting.isPrintable(c)))
                                ? "`" + text + "`"
                                : Quoting.quote(text, '"', has('+')));
            default -> null;
        };
    }

    private @Nullable String integer(long number) {
        String character =
                Character.toString(number >= 0 && number <= Character.MAX_CODE_POINT ? (int) number : 0xFFFD);
        return switch (letter) {
            case 'v', 'd' -> digits(number, 10, "");
            case 'b' -> digits(number, 2, has('#') ? "0b" : "");
            case 'o' -> digits(number, 8, has('#') && number != 0 ? "0" : "");
            case 'O' -> digits(number, 8, "0o");
            case 'x', 'X' -> cased(digits(number, 16, has('#') ? "0x" : ""));
            case 'c' -> padded(character);
            case 'q' -> padded(Quoting.quote(character, '\'', has('+')));
            case 'U' -> padded("U+%04X".formatted(number) + (has('#') ? " '" + character + "'" : ""));
            default -> null;
        };
    }

    private String digits(long number, int radix, String prefix) {
        String digits = precision == 0 && number == 0
                ? ""
                : BigInteger.valueOf(number).abs().toString(radix);
        return signed(number < 0, prefix, "0".repeat(Math.max(0, precision - digits.length())) + digits, precision < 0);
    }

    private @Nullable String fraction(double number) {
        if ("vfFeEgG".indexOf(letter) < 0) {
            return null;
        }
        if (!Double.isFinite(number)) {
            return signed(false, "", Double.isNaN(number) ? "NaN" : number > 0 ? "+Inf" : "-Inf", false);
        }
        double magnitude = Math.abs(number);
        int decimals = precision < 0 ? 6 : precision;
        String digits = switch (letter) {
            case 'f', 'F' -> Floats.fixed(magnitude, decimals);
            case 'e', 'E' -> Floats.scientific(magnitude, decimals);
            default -> Floats.general(magnitude, precision);
        };
        return signed(Math.copySign(1, number) < 0, "", cased(digits), true);
    }

    private String signed(boolean negative, String prefix, String digits, boolean mayFillWithZeros) {
        String start = (negative ? "-" : has('+') && letter != 'v' ? "+" : has(' ') ? " " : "") + prefix;
        int room = Math.max(0, width - start.length() - digits.length());
        if (has('-')) {
            return start + digits + " ".repeat(room);
        }
        return has('0') && mayFillWithZeros ? start + "0".repeat(room) + digits : " ".repeat(room) + start + digits;
    }

    private String padded(String text) {
        if (width == 0) {
            return text;
        }
        int room = Math.max(0, width - text.codePointCount(0, text.length()));
        return has('-') ? text + " ".repeat(room) : (has('0') ? "0" : " ").repeat(room) + text;
    }

    private String cased(String digits) {
        return Character.isUpperCase(letter) ? digits.toUpperCase(Locale.ROOT) : digits;
    }

    private boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }
}
