package muster.cli.config;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.Optional;
import java.util.regex.Pattern;
import static java.util.Objects.requireNonNull;

/** Durations as Nomad's files write them, such as {@code 1h30m} or {@code 1.5s}, and also in days. */
public final class Spans {
    private static final Pattern PART = Pattern.compile("(\\d{1,12}(?:\\.\\d{1,9})?)(ms|s|m|h|d)");
    private static final Map<String, Duration> UNITS = Map.of(
            "ms", Duration.ofMillis(1),
            "s", Duration.ofSeconds(1),
            "m", Duration.ofMinutes(1),
            "h", Duration.ofHours(1),
            "d", Duration.ofDays(1));

    private Spans() {}

    /** Empty unless the text is a duration that fits in 64 bits of nanoseconds. */
    public static Optional<Duration> parse(String text) {
        Matcher part = PART.matcher(text);
        BigDecimal nanos = BigDecimal.ZERO;
        int at = 0;
        for (; part.region(at, text.length()).lookingAt(); at = part.end()) {
            long unit = requireNonNull(UNITS.get(part.group(2))).toNanos();
            nanos = nanos.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit)));
        }
        boolean valid = at > 0 && at == text.length() && nanos.toBigInteger().bitLength() < Long.SIZE;
        return valid ? Optional.of(Duration.ofNanos(nanos.longValue())) : Optional.empty();
    }
}
