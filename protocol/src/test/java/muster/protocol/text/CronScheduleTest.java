package muster.protocol.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import muster.protocol.spec.Periodic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CronScheduleTest {
    private static final Instant FRIDAY = Instant.parse("2026-03-06T10:20:30.500Z");

    private static CronSchedule schedule(String zone, String... expressions) {
        return CronSchedule.of(new Periodic(true, "", List.of(expressions), "cron", false, zone));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            * * * * *              | 2026-03-06T10:21:00Z
            */15 * * * * *         | 2026-03-06T10:30:00Z
            */2 * * * * * *        | 2026-03-06T10:20:32Z
            5/20 * * * *           | 2026-03-06T10:25:00Z
            0 9-17/4 * * *         | 2026-03-06T13:00:00Z
            0 0 0 1 1 * 2090       | 2090-01-01T00:00:00Z
            0 0 1 1 * 2030         | 2030-01-01T00:00:00Z
            @hourly                | 2026-03-06T11:00:00Z
            @daily                 | 2026-03-07T00:00:00Z
            @weekly                | 2026-03-08T00:00:00Z
            @monthly               | 2026-04-01T00:00:00Z
            @yearly                | 2027-01-01T00:00:00Z
            0 0 * * 7              | 2026-03-08T00:00:00Z
            0 0 * * sun            | 2026-03-08T00:00:00Z
            0 0 * * 1-5            | 2026-03-09T00:00:00Z
            0 0 * * 0-2            | 2026-03-08T00:00:00Z
            0 0 * * SUN-TUE        | 2026-03-08T00:00:00Z
            0 0 * * 6-7            | 2026-03-07T00:00:00Z
            0 0 * * 0,3            | 2026-03-08T00:00:00Z
            0 0 * * */3            | 2026-03-07T00:00:00Z
            0 0 ? june wednesday   | 2026-06-03T00:00:00Z
            0 0 20 * MON           | 2026-03-09T00:00:00Z
            0 0 7 * MON            | 2026-03-07T00:00:00Z
            0 0 */10 * *           | 2026-03-11T00:00:00Z
            0 0 L * *              | 2026-03-31T00:00:00Z
            0 0 15W * *            | 2026-03-16T00:00:00Z
            0 0 LW 5 *             | 2026-05-29T00:00:00Z
            0 0 * * 5L             | 2026-03-27T00:00:00Z
            0 0 * * 1#3            | 2026-03-16T00:00:00Z
            0 0 29 2 *             | 2028-02-29T00:00:00Z
            0 0 30 2 *             |
            0 0 1 1 * 2020         |
            """)
    void findsTheNextTime(String expression, Instant expected) {
        assertThat(schedule("UTC", expression).next(FRIDAY)).isEqualTo(expected);
    }

    @Test
    void aTimeIsNotItsOwnSuccessor() {
        Instant noon = Instant.parse("2026-03-06T12:00:00Z");
        assertThat(schedule("UTC", "@hourly").next(noon)).isEqualTo(noon.plusSeconds(3600));
    }

    @Test
    void theEarliestOfSeveralExpressionsWinsInTheGivenZone() {
        assertThat(schedule("Asia/Tokyo", "@daily", "0 21 * * *").next(FRIDAY)).isEqualTo("2026-03-06T12:00:00Z");
    }

    @Test
    void aTimeThatDaylightSavingSkipsIsSkipped() {
        assertThat(schedule("America/New_York", "30 2 * * *").next(Instant.parse("2026-03-07T12:00:00Z")))
                .isEqualTo("2026-03-09T06:30:00Z");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "* * *", "60 * * * *", "*/0 * * * *", "* * * * * * * *", "@often", "a b c d e", "1- * * * *"
            })
    void aWrongExpressionIsQuoted(String expression) {
        assertThatThrownBy(() -> schedule("UTC", expression))
                .hasMessageStartingWith("\"" + expression + "\" is no cron expression");
    }

    @ParameterizedTest
    @CsvSource({
        "America/New_York, 2026-03-07T00:00:00Z",
        "America/New_York, 2026-10-31T00:00:00Z",
        "Europe/London, 2026-10-24T00:00:00Z",
        "Australia/Lord_Howe, 2026-04-03T00:00:00Z",
        "America/Santiago, 2026-09-05T00:00:00Z"
    })
    void whenClocksChangeAnHourlyScheduleKeepsItsPaceAndADailyOneIsDueAtMostOnce(String zone, Instant start) {
        Map<String, Predicate<ZonedDateTime>> oracles = new TreeMap<>(Map.of(
                "*/15 * * * *", time -> true,
                "0 * * * *", time -> time.getMinute() == 0,
                "30 1 * * *",
                        time -> time.getHour() == 1
                                && time.getMinute() == 30
                                && time.equals(time.withEarlierOffsetAtOverlap()),
                "0 0,2 * * *", time -> (time.getHour() == 0 || time.getHour() == 2) && time.getMinute() == 0));
        List<Instant> quarters = Stream.iterate(start, time -> time.plusSeconds(900))
                .limit(3 * 96)
                .toList();
        oracles.forEach((expression, matches) -> {
            List<Instant> expected = quarters.stream()
                    .filter(time -> matches.test(time.atZone(ZoneId.of(zone))))
                    .toList();
            assertThat(Stream.iterate(start.minusSeconds(1), schedule(zone, expression)::next)
                            .skip(1)
                            .limit(expected.size()))
                    .as(expression)
                    .isEqualTo(expected);
        });
    }

    @Test
    void anUnknownZoneIsQuoted() {
        assertThatThrownBy(() -> schedule("Mars/Olympus", "@daily")).hasMessageContaining("Mars/Olympus");
    }
}
