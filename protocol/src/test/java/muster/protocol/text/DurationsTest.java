package muster.protocol.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {

    @ParameterizedTest
    @CsvSource({
        "0, PT0S",
        "1m30s, PT90S",
        "1.5h, PT90M",
        "250ms, PT0.25S",
        "-2s, PT-2S",
        "+.5s, PT0.5S",
        "3us, PT0.000003S"
    })
    void readsGoSyntax(String text, Duration expected) {
        assertThat(Durations.parse(text)).contains(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-", "5", "5 s", "1d", "s", "1m30", "1e3s", "3000000h"})
    void refusesAnythingElse(String text) {
        assertThat(Durations.parse(text)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"0s", "12ns", "1.5ms", "45s", "1m0s", "24h0m0.5s", "-10m0s"})
    void writesAsGoDoes(String text) {
        assertThat(Durations.parse(text).map(Durations::format)).contains(text);
    }

    @Property(seed = "7")
    void readsWhatItWrites(@ForAll int millis, @ForAll short nanos) {
        Duration duration = Duration.ofMillis(millis).plusNanos(nanos);
        assertThat(Durations.parse(Durations.format(duration))).contains(duration);
    }
}
