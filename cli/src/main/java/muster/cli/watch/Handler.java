package muster.cli.watch;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;

/** A program that is run for each result, with its JSON as input. */
record Handler(List<String> command, Terminal terminal) {
    /** A failure is reported, and the watch goes on. */
    void run(JsonNode result, long index) {
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO().redirectInput(ProcessBuilder.Redirect.PIPE);
        builder.environment().put("CONSUL_INDEX", String.valueOf(index));
        try {
            Process process = builder.start();
            feed(process, result);
            int code = process.waitFor();
            if (code != 0) {
                terminal.warn("the handler exited with " + code);
            }
        } catch (IOException e) {
            throw new CommandFailure(String.valueOf(e.getMessage()), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandFailure("interrupted", e);
        }
    }

    private static void feed(Process process, JsonNode result) {
        try (OutputStream in = process.getOutputStream()) {
            in.write((result + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException unread) {
            // A handler need not read its input.
        }
    }
}
