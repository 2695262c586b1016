package muster.cli.audit;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import muster.cli.config.Spans;
import muster.cli.terminal.CommandFailure;

/** The ways to name a moment on the command line. */
public final class Moments {
    public static final String FORMS = "an index, a time in RFC 3339, a date, or an age such as '2h ago'";

    private static final String DATE = "\\d{4}-\\d\\d-\\d\\d";

    private Moments() {}

    /** An index or a time, as the API's {@code at} takes it. */
    public static String at(String text, Instant now) {
        return isIndex(text) ? text.strip() : parse(text, now).toString();
    }

    static boolean isIndex(String text) {
        return text.strip().matches("\\d{1,18}");
    }

    /** An age such as {@code 90m} or {@code 2 hours ago}, a time in RFC 3339, or a local date with or without a time. */
    static Instant parse(String typed, Instant now) {
        String text = typed.strip().toUpperCase(Locale.ROOT).replaceFirst("^(" + DATE + ")\\s+", "$1T");
        if (text.matches("-\\d+")) {
            throw new CommandFailure("an index cannot be negative, as %s is".formatted(text));
        }
        try {
            if (text.matches(DATE)) {
                return LocalDate.parse(text)
                        .atStartOfDay(ZoneId.systemDefault())
                        .toInstant();
            }
            if (text.matches(DATE + "T[\\d:.]+")) {
                return LocalDateTime.parse(text).atZone(ZoneId.systemDefault()).toInstant();
            }
            return age(text.toLowerCase(Locale.ROOT))
                    .map(now::minus)
                    .orElseGet(() -> OffsetDateTime.parse(text).toInstant());
        } catch (DateTimeParseException e) {
            throw new CommandFailure(
                    "\"%s\" is not a time such as 2026-12-25T02:41:45Z, a date, or an age such as '2h ago'"
                            .formatted(typed),
                    e);
        }
    }

    private static Optional<Duration> age(String text) {
        if (text.equals("now")) {
            return Optional.of(Duration.ZERO);
        }
        return Spans.parse(text.replaceFirst("\\s*ago$", "")
                .replaceAll(
                        "(?<=[\\d\\s])(d)ays?|(?<=[\\d\\s])(h)ours?|(?<=[\\d\\s])(m)in(?:ute)?s?|(?<=[\\d\\s])(s)ec(?:ond)?s?",
                        "$1$2$3$4")
                .replaceAll("(?<=\\d)\\s+(?=[a-z])|(?<=[a-z])\\s+", ""));
    }
}
