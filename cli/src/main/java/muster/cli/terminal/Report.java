package muster.cli.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import muster.cli.api.Json;
import org.jspecify.annotations.Nullable;

/**
 * Where a command writes its result. Unless verbose, it shortens ids and gives times as ages.
 *
 * @param template a Go template that takes the place of JSON
 */
public record Report(
        Terminal terminal, boolean verbose, @Nullable String template) {
    private static final int SHORT_ID = 8;

    public Report(Terminal terminal, boolean verbose) {
        this(terminal, verbose, null);
    }

    public PrintStream out() {
        return terminal.out();
    }

    public Screen screen() {
        return terminal.screen();
    }

    public void line(Object text) {
        out().println(text);
    }

    public void section(String title, Object body) {
        line("");
        line(screen().paint(Screen.Style.BOLD, title));
        line(body);
    }

    public void json(JsonNode json) {
        line(template == null ? Json.pretty(json) : OutputTemplate.render(template, json));
    }

    public String id(String uuid) {
        return verbose ? uuid : uuid.substring(0, Math.min(SHORT_ID, uuid.length()));
    }

    /** A token's accessor is shortened like any id, and a component's name is not. */
    public String actor(String actor) {
        return actor.matches("[0-9a-f-]{36}") ? id(actor) : actor;
    }

    public String age(long epochNanos) {
        if (verbose || epochNanos <= 0) {
            return Words.time(epochNanos);
        }
        return Words.span(Duration.between(Instant.EPOCH.plusNanos(epochNanos), Instant.now())) + " ago";
    }

    /** A step of something that is being followed, with the time. */
    public String headline(Screen.Style style, String text) {
        return screen().paint(style, "==> " + Words.time(Instant.now()) + ": " + text);
    }

    public void step(String text) {
        line(headline(Screen.Style.BOLD, text));
    }

    public void detail(String text) {
        line("    " + Words.printable(text));
    }
}
