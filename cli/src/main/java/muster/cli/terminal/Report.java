package muster.cli.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import muster.cli.api.Json;

/** Where a command writes for people. Unless verbose, it shortens ids and gives times as ages. */
public record Report(PrintStream out, boolean verbose) {
    private static final int SHORT_ID = 8;

    public void line(Object text) {
        out.println(text);
    }

    public void section(String title, Object body) {
        out.println();
        out.println(Words.printable(title));
        out.println(body);
    }

    public void json(JsonNode json) {
        out.println(Json.pretty(json));
    }

    public String id(String uuid) {
        return verbose ? uuid : uuid.substring(0, Math.min(SHORT_ID, uuid.length()));
    }

    public String age(long epochNanos) {
        if (verbose || epochNanos <= 0) {
            return Words.time(epochNanos);
        }
        return Words.span(Duration.between(Instant.EPOCH.plusNanos(epochNanos), Instant.now())) + " ago";
    }
}
