package muster.cli.operator;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.protocol.schema.Bytes;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "monitor",
        description = "Follow an agent's log, at any level, whatever level it is set to.",
        footer = {"", "Example:", "  muster monitor -log-level debug -server-id leader"})
public final class MonitorCommand extends ApiCommand {
    /** An agent sends a frame each second. */
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

    @Option(
            names = "-log-level",
            paramLabel = "LEVEL",
            description = "trace, debug, info (the default), warn or error.")
    String level = "";

    @Option(names = "-log-include-location", description = "Say which file and line logged each.")
    boolean located;

    @Option(names = "-node-id", paramLabel = "ID", description = "A client, by its id or the start of it.")
    String node = "";

    @Option(names = "-server-id", paramLabel = "NAME", description = "A server, by its name, or leader.")
    String server = "";

    @Option(names = "-json", description = "Print each line as JSON.")
    boolean json;

    @Override
    protected int run(Api api, Terminal terminal) {
        Route route = Route.of("agent", "monitor")
                .with("log_level", level)
                .with("log_json", json)
                .with("log_include_location", located)
                .with("server_id", server)
                .with(
                        "node_id",
                        node.isEmpty() ? "" : Lookup.byUuid(api, "node", node).id());
        // checkError flushes, and tells when whoever reads our output has gone.
        follow(api, route, terminal.out(), () -> !terminal.out().checkError());
        return 0;
    }

    /** Copies a log's frames for as long as it is wanted, which is asked about once a second. */
    static void follow(Api api, Route route, OutputStream out, BooleanSupplier wanted) {
        try (BufferedReader frames =
                new BufferedReader(new InputStreamReader(api.stream(route, LONGEST_SILENCE), StandardCharsets.UTF_8))) {
            while (wanted.getAsBoolean()) {
                String frame = frames.readLine();
                if (frame == null) {
                    throw new CommandFailure("the agent ended the log");
                }
                out.write(Bytes.fromBase64(
                                Json.parse(frame, "the log").path("Data").asText())
                        .toArray());
            }
        } catch (IOException e) {
            throw api.unreachable(e);
        }
    }
}
