package muster.client.template.function;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Pattern;
import muster.client.template.value.Function;
import muster.client.template.value.Struct;

/** Times, written by Go's layouts: a layout shows how 15:04:05 on Monday, January 2, 2006 would look. All are in UTC. */
public final class Times {
    static final String RFC_3339 = "2006-01-02T15:04:05Z07:00";

    private static final Pattern ELEMENT =
            Pattern.compile("January|Jan|Monday|Mon|MST|_?2006|002|__2|_2|0[1-6]|15|[1-5]|PM|pm"
                    + "|[Z-]07(?::00:00|0000|:00|00)?|[.,](?:0{1,9}+|9{1,9}+)(?!\\d)");

    private Times() {}

    /** A time as a template sees it. */
    public static Struct value(long epochNanos) {
        ZonedDateTime time = Instant.ofEpochSecond(0, epochNanos).atZone(ZoneOffset.UTC);
        Struct value = new Struct("Time")
                .printedAs(format(time, "2006-01-02 15:04:05.999999999 -0700 MST"))
                .encodedAs(epochNanos)
                .withMethod("Format", Function.of(1, call -> format(time, call.text(0))))
                .withMethod("Unix", time::toEpochSecond)
                .withMethod("UnixNano", () -> epochNanos);
        return value.withMethod("Time", () -> value).withMethod("UTC", () -> value);
    }

    static String format(ZonedDateTime time, String layout) {
        return layout.equals("unix")
                ? Long.toString(time.toEpochSecond())
                : ELEMENT.matcher(layout).replaceAll(element -> element(time, element.group()));
    }

    private static String element(ZonedDateTime time, String element) {
        char first = element.charAt(0);
        if (first == 'Z' || first == '-') {
            return first == 'Z' ? "Z" : element.replace('7', '0').replace('-', '+');
        }
        if (first == '.' || first == ',') {
            String digits = String.format(Locale.ROOT, "%09d", time.getNano()).substring(0, element.length() - 1);
            return element.endsWith("0") ? first + digits : (first + digits).replaceFirst("[.,]?0*$", "");
        }
        String pattern = switch (element) {
            case "January" -> "MMMM";
            case "Jan" -> "MMM";
            case "Monday" -> "EEEE";
            case "Mon" -> "EEE";
            case "MST" -> "'UTC'";
            case "2006" -> "uuuu";
            case "_2006" -> "_uuuu";
            case "06" -> "uu";
            case "002" -> "DDD";
            case "__2" -> "pppD";
            case "_2" -> "ppd";
            case "15" -> "HH";
            case "PM", "pm" -> "a";
            default ->
                "Mdhms"
                        .substring(Integer.parseInt(element) - 1, Integer.parseInt(element))
                        .repeat(element.length());
        };
        String text = DateTimeFormatter.ofPattern(pattern, Locale.US).format(time);
        return element.equals("pm") ? text.toLowerCase(Locale.ROOT) : text;
    }
}
