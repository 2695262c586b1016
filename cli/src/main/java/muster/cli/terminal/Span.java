package muster.cli.terminal;

import java.time.Duration;
import muster.cli.config.Spans;
import picocli.CommandLine;

/** Reads a flag whose value is a length of time. */
public final class Span implements CommandLine.ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
        return Spans.parse(text)
                .orElseThrow(() -> new CommandLine.TypeConversionException(
                        "\"%s\" is not a duration such as 30s or 2h".formatted(text)));
    }

    public static Duration aboveZero(String flag, String text) {
        return Spans.parse(text)
                .filter(span -> span.compareTo(Duration.ZERO) > 0)
                .orElseThrow(() -> new CommandFailure(
                        "%s must be a duration such as 30s or 2h, not \"%s\"".formatted(flag, text)));
    }
}
