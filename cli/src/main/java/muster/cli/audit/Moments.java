package muster.cli.audit;

import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import muster.cli.config.Spans;
import muster.cli.terminal.CommandFailure;

/** The ways to name a moment on the command line. */
final class Moments {
    private Moments() {}

    /** An age such as {@code 90m}, the start of a local date, or a time in RFC 3339. */
    static Instant parse(String text, Instant now) {
        try {
            if (text.matches("\\d{4}-\\d\\d-\\d\\d")) {
                return LocalDate.parse(text)
                        .atStartOfDay(ZoneId.systemDefault())
                        .toInstant();
            }
            return Spans.parse(text)
                    .map(now::minus)
                    .orElseGet(() -> OffsetDateTime.parse(text).toInstant());
        } catch (DateTimeParseException e) {
            throw new CommandFailure(
                    "\"%s\" is not a time such as 2026-12-25T02:41:45Z, a date, or an age such as 2h".formatted(text),
                    e);
        }
    }
}
