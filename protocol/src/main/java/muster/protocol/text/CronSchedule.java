package muster.protocol.text;

import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muster.protocol.spec.Periodic;
import org.jspecify.annotations.Nullable;

/**
 * When a periodic job is due. An expression has five fields (minute to weekday), six (a year last), seven (a second
 * first, too), or is a name such as {@code @daily}.
 */
public final class CronSchedule {
    private static final Map<String, String> NAMED = Map.of(
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *",
            "@monthly", "0 0 1 * *",
            "@weekly", "0 0 * * 0",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@hourly", "0 * * * *");
    private static final Pattern LONG_NAME =
            Pattern.compile("(JAN|FEB|MAR|APR|JUN|JUL|AUG|SEP|OCT|NOV|DEC|SUN|MON|TUE|WED|THU|FRI|SAT)"
                    + "(?:UARY|RUARY|CH|IL|E|Y|UST|TEMBER|OBER|EMBER|(?:S|NES|RS|UR)?DAY)\\b");
    private static final int MAX_LENGTH = 1_000;
    private static final int DAY_OF_MONTH = 3;
    private static final int DAY_OF_WEEK = 5;
    private static final CronParser PARSER = new CronParser(CronDefinitionBuilder.defineCron()
            .withSeconds()
            .withValidRange(0, 59)
            .withStrictRange()
            .and()
            .withMinutes()
            .withValidRange(0, 59)
            .withStrictRange()
            .and()
            .withHours()
            .withValidRange(0, 23)
            .withStrictRange()
            .and()
            .withDayOfMonth()
            .withValidRange(1, 31)
            .supportsL()
            .supportsW()
            .supportsLW()
            .supportsQuestionMark()
            .and()
            .withMonth()
            .withValidRange(1, 12)
            .and()
            .withDayOfWeek()
            .withValidRange(0, 7)
            .withMondayDoWValue(1)
            .withIntMapping(7, 0)
            .supportsHash()
            .supportsL()
            .supportsQuestionMark()
            .and()
            .withYear()
            .withValidRange(1970, 2099)
            .withStrictRange()
            .and()
            .instance());

    private final List<ExecutionTime> alternatives;
    private final ZoneId zone;

    private CronSchedule(List<ExecutionTime> alternatives, ZoneId zone) {
        this.alternatives = alternatives;
        this.zone = zone;
    }

    /** Throws {@link IllegalArgumentException} if an expression or the time zone is wrong. */
    public static CronSchedule of(Periodic periodic) {
        return new CronSchedule(
                periodic.expressions().stream().flatMap(CronSchedule::parse).toList(), zone(periodic.timeZone()));
    }

    /** The first time later than {@code after}, or null if none is left. */
    public @Nullable Instant next(Instant after) {
        ZonedDateTime from = after.truncatedTo(ChronoUnit.SECONDS).atZone(zone);
        return alternatives.stream()
                .flatMap(times -> times.nextExecution(from).stream())
                .map(ZonedDateTime::toInstant)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private static ZoneId zone(String name) {
        try {
            return name.isEmpty() ? ZoneOffset.UTC : ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("\"%s\" is no time zone, such as Europe/Paris".formatted(name), e);
        }
    }

    /** A day of the month and a weekday are alternatives: either makes the job due. */
    private static Stream<ExecutionTime> parse(String expression) {
        List<String> fields = sevenFields(expression);
        boolean byDate = restricts(fields.get(DAY_OF_MONTH));
        boolean byWeekday = restricts(fields.get(DAY_OF_WEEK));
        List<ExecutionTime> parsed = new ArrayList<>();
        if (byDate || !byWeekday) {
            parsed.add(parse(expression, fields, byDate ? fields.get(DAY_OF_MONTH) : "*", "?"));
        }
        if (byWeekday) {
            parsed.add(parse(expression, fields, "?", fields.get(DAY_OF_WEEK)));
        }
        return parsed.stream();
    }

    private static ExecutionTime parse(String expression, List<String> fields, String date, String weekday) {
        List<String> chosen = new ArrayList<>(fields);
        chosen.set(DAY_OF_MONTH, date);
        chosen.set(DAY_OF_WEEK, weekday);
        try {
            return ExecutionTime.forCron(PARSER.parse(String.join(" ", chosen)));
        } catch (RuntimeException e) { // The parser lets more than one kind of exception through.
            throw new IllegalArgumentException(
                    "\"%s\" is no cron expression: %s".formatted(expression, e.getMessage()), e);
        }
    }

    private static boolean restricts(String field) {
        return !field.equals("*") && !field.equals("?");
    }

    private static List<String> sevenFields(String expression) {
        if (expression.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("a cron expression has at most %d characters".formatted(MAX_LENGTH));
        }
        String text = NAMED.getOrDefault(expression.strip(), expression.strip()).toUpperCase(Locale.ROOT);
        List<String> fields =
                new ArrayList<>(List.of(LONG_NAME.matcher(text).replaceAll("$1").split("\\s+", -1)));
        if (fields.size() < 5 || fields.size() > 7) {
            throw new IllegalArgumentException(
                    "\"%s\" is no cron expression: it needs five to seven fields, or a name such as @daily"
                            .formatted(expression));
        }
        if (fields.size() == 5) {
            fields.add("*");
        }
        if (fields.size() == 6) {
            fields.add(0, "0");
        }
        return fields;
    }
}
