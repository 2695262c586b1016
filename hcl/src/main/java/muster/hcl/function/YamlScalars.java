package muster.hcl.function;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import muster.hcl.source.Diagnostic;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;
import org.jspecify.annotations.Nullable;

/** Decides what a YAML scalar is. As in YAML 1.1, "yes" and "off" are bools. */
final class YamlScalars {
    private static final String CORE = "tag:yaml.org,2002:";
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\.\\d++|\\d++(\\.\\d*+)?)([eE][-+]?\\d++)?");
    private static final Pattern RADIX = Pattern.compile("0x\\p{XDigit}{1,64}|0o[0-7]{1,64}");
    private static final Pattern NOT_FINITE = Pattern.compile("[-+]?\\.(inf|Inf|INF)|\\.(nan|NaN|NAN)");
    private static final Pattern TIMESTAMP = Pattern.compile(
            "(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:[Tt ](\\d\\d?):(\\d\\d?):(\\d\\d?)(?:\\.\\d++)?(Z|[-+]\\d\\d:\\d\\d)?)?");

    private YamlScalars() {}

    static Value resolve(String text, @Nullable String tag, boolean plain) {
        if (tag == null) {
            return plain ? untagged(text) : Value.of(text);
        }
        return switch (tag.startsWith(CORE) ? tag.substring(CORE.length()) : tag) {
            case "!", "str", "binary" -> Value.of(text);
            case "int", "float" -> Value.of(untagged(text).asNumber());
            case "bool" -> Value.of(untagged(text).asBool());
            case "null" -> Value.NULL;
            case "timestamp" -> timestamp(text);
            default -> throw new ValueException("The YAML tag " + Diagnostic.quote(tag) + " is not supported.");
        };
    }

    private static Value untagged(String text) {
        return switch (text) {
            case "", "~", "null", "Null", "NULL" -> Value.NULL;
            case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE" -> Value.of(true);
            case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE" -> Value.of(false);
            default -> numberOrText(text);
        };
    }

    private static Value numberOrText(String text) {
        if (DECIMAL.matcher(text).matches()) {
            return Value.of(Value.of(text).asNumber());
        }
        if (RADIX.matcher(text).matches()) {
            return Value.of(new BigDecimal(new BigInteger(text.substring(2), text.charAt(1) == 'x' ? 16 : 8)));
        }
        if (NOT_FINITE.matcher(text).matches()) {
            throw new ValueException(text + " is not a finite number.");
        }
        return timestamp(text);
    }

    /** A date or a time becomes RFC 3339 text. Anything else stays as it is. */
    private static Value timestamp(String text) {
        Matcher parts = TIMESTAMP.matcher(text);
        if (!parts.matches()) {
            return Value.of(text);
        }
        int[] fields = IntStream.rangeClosed(1, 6)
                .map(group -> Integer.parseInt(requireNonNullElse(parts.group(group), "0")))
                .toArray();
        try {
            return Value.of(LocalDateTime.of(fields[0], fields[1], fields[2], fields[3], fields[4], fields[5])
                    .atOffset(ZoneOffset.of(requireNonNullElse(parts.group(7), "Z")))
                    .format(TimeFunctions.RFC_3339));
        } catch (DateTimeException e) {
            return Value.of(text);
        }
    }
}
