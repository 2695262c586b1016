package muster.cli.config;

import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muster.protocol.text.Durations;

/** Durations as job files write them, such as {@code 1h30m}, and also with days first, as in {@code 90d}. */
public final class Spans {
    private static final Pattern DAYS = Pattern.compile("(\\d{1,5})d(.*)");

    private Spans() {}

    public static Optional<Duration> parse(String text) {
        Matcher days = DAYS.matcher(text);
        if (!days.matches()) {
            return Durations.parse(text).filter(span -> !span.isNegative());
        }
        return Durations.parse(days.group(2).isEmpty() ? "0" : days.group(2))
                .filter(rest -> !rest.isNegative())
                .map(rest -> rest.plusDays(Long.parseLong(days.group(1))));
    }
}
