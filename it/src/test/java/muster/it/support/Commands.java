package muster.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import muster.cli.Main;
import muster.cli.terminal.Terminal;

/** Runs {@code muster} commands against an agent in this JVM, which saves starting one for each. */
public record Commands(Agent agent) {
    /** Returns all that it printed. */
    public String run(int expectedCode, String... words) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(printed, true, StandardCharsets.UTF_8);
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(),
                out,
                out,
                Map.of("NOMAD_ADDR", agent.http().address()),
                false);
        int code = Main.run(terminal, List.of(words));
        String text = printed.toString(StandardCharsets.UTF_8);
        assertThat(code).as(text).isEqualTo(expectedCode);
        return text;
    }

    public JsonNode json(String... words) {
        return Http.parse(run(0, words));
    }
}
