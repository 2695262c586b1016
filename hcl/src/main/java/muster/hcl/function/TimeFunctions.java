package muster.hcl.function;

import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muster.hcl.source.Diagnostic;
import muster.hcl.value.BoundedText;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;
import muster.protocol.text.Durations;

final class TimeFunctions {
    static final DateTimeFormatter RFC_3339 = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ssXXX", Locale.ROOT);

    private static final Pattern TIMESTAMP =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?(Z|[-+]\\d\\d:\\d\\d)");
    private static final Pattern TOKEN = Pattern.compile("''|'(?:[^']++|'')*+'|([a-zA-Z])\\1*+|[^a-zA-Z']++|'");
    private static final int STEPS_PER_FIELD = 10;

    private TimeFunctions() {}

    static List<Builtin> all() {
        return List.of(Builtin.text("timeadd", TimeFunctions::add), Builtin.of("formatdate", 2, TimeFunctions::format));
    }

    private static OffsetDateTime parse(String text) {
        String problem = Diagnostic.quote(text) + " is not an RFC 3339 timestamp.";
        String cure = "Write it like 2024-02-29T08:05:00Z.";
        if (!TIMESTAMP.matcher(text).matches()) {
            throw new ValueException(problem, cure);
        }
        try {
            return OffsetDateTime.parse(text);
        } catch (DateTimeParseException e) {
            throw new ValueException(problem, cure);
        }
    }

    private static String add(String timestamp, String duration) {
        Duration length = Durations.parse(duration)
                .orElseThrow(() -> new ValueException(
                        Diagnostic.quote(duration) + " is not a duration.", "Write it like 90s, 1h30m or -15m."));
        return parse(timestamp).plus(length).format(RFC_3339);
    }

    private static Value format(Arguments arguments) {
        OffsetDateTime time = parse(arguments.string(1));
        BoundedText out = new BoundedText();
        for (Matcher token = TOKEN.matcher(arguments.string(0)); token.find(); ) {
            arguments.budget().spend(STEPS_PER_FIELD);
            out.append(token.group(1) == null ? literal(token.group()) : field(token.group(), time));
        }
        return out.toValue();
    }

    private static String literal(String token) {
        if (token.equals("'")) {
            throw new ValueException("A quote in the format is never closed.");
        }
        if (token.equals("''")) {
            return "'";
        }
        return token.startsWith("'") ? token.substring(1, token.length() - 1).replace("''", "'") : token;
    }

    private static String field(String letters, OffsetDateTime time) {
        boolean utc = time.getOffset().equals(ZoneOffset.UTC);
        String pattern = switch (letters) {
            case "YYYY" -> "uuuu";
            case "YY" -> "uu";
            case "MMMM", "MMM", "MM", "M", "EEEE", "EEE", "mm", "m", "ss", "s" -> letters;
            case "DD", "D" -> letters.replace('D', 'd');
            case "hh", "h" -> letters.replace('h', 'H');
            case "HH", "H" -> letters.replace('H', 'h');
            case "AA" -> time.getHour() < 12 ? "'AM'" : "'PM'";
            case "aa" -> time.getHour() < 12 ? "'am'" : "'pm'";
            case "ZZZZZ" -> "xxx";
            case "ZZZZ" -> "xx";
            case "ZZZ" -> utc ? "'UTC'" : "xx";
            case "Z" -> "XXX";
            default ->
                throw new ValueException(
                        Diagnostic.quote(letters) + " is not a part of a date.",
                        "Put literal letters in single quotes.");
        };
        return time.format(DateTimeFormatter.ofPattern(pattern, Locale.US));
    }
}
