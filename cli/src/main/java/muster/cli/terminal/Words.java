package muster.cli.terminal;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Times, sizes and untrusted text as people read them. */
public final class Words {
    private static final int MIB_PER_GIB = 1024;

    private Words() {}

    /** Control characters would break a table, or drive the reader's terminal. */
    public static String printable(String text) {
        return text.replace("\n", "\\n").replaceAll("\\p{Cc}", " ");
    }

    /** RFC 3339 in the local zone, to the second. */
    public static String time(Instant instant) {
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                instant.truncatedTo(ChronoUnit.SECONDS).atZone(ZoneId.systemDefault()));
    }

    public static String time(long epochNanos) {
        return epochNanos <= 0 ? "" : time(Instant.EPOCH.plusNanos(epochNanos));
    }

    /** The API's text for a moment, which is in the year one when it has not happened. */
    public static String time(String rfc3339) {
        return rfc3339.isEmpty() || rfc3339.startsWith("0001-")
                ? "N/A"
                : time(OffsetDateTime.parse(rfc3339).toInstant());
    }

    /** The two largest units, such as {@code 3h12m}. */
    public static String span(Duration span) {
        if (span.toDays() > 0) {
            return span.toDays() + "d" + span.toHoursPart() + "h";
        }
        if (span.toHours() > 0) {
            return span.toHours() + "h" + span.toMinutesPart() + "m";
        }
        return (span.toMinutes() > 0 ? span.toMinutes() + "m" : "") + Math.max(0, span.toSecondsPart()) + "s";
    }

    public static String mebibytes(long amount) {
        return amount < MIB_PER_GIB
                ? amount + " MiB"
                : String.format(Locale.ROOT, "%.1f GiB", amount / (double) MIB_PER_GIB);
    }

    /** A command that can be pasted into a shell. */
    public static String forShell(List<String> words) {
        return words.stream()
                .map(word -> word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
    }

    public static String endpoint(String host, int port) {
        return port == 0 ? host : (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    public static String count(long amount, String noun) {
        return amount + " " + noun + (amount == 1 ? "" : "s");
    }
}
