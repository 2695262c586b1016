package muster.cli.operator;

import java.time.Duration;
import muster.cli.config.Spans;
import muster.cli.terminal.CommandFailure;

/** Reads a flag whose value is a length of time. */
final class SpanFlag {
    private SpanFlag() {}

    static Duration parse(String flag, String text) {
        return Spans.parse(text)
                .filter(span -> !span.isZero())
                .orElseThrow(() -> new CommandFailure(
                        "%s must be a duration such as 30s or 2h, not \"%s\"".formatted(flag, text)));
    }
}
