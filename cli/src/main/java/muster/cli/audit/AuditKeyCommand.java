package muster.cli.audit;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Progress;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "key",
        description = "List the values that a KV key has had, newest first, with who wrote them.",
        footer = {"", "Example:", "  muster audit key config/web/port"})
final class AuditKeyCommand extends ApiCommand {
    private static final int LONGEST_SHOWN = 80;

    @Parameters(paramLabel = "KEY", description = "The whole key.")
    String key = "";

    @Option(names = "-limit", paramLabel = "COUNT", description = "How many to list. Default: 100.")
    int limit = 100;

    @Option(names = "-json", description = "Print the API's JSON, with whole values in base64.")
    boolean json;

    record Value(long index, String time, String actor, boolean deleted, String value) {
        String shown() {
            if (deleted) {
                return "(deleted)";
            }
            byte[] bytes = Base64.getDecoder().decode(value);
            try {
                String text = StandardCharsets.UTF_8
                        .newDecoder()
                        .decode(ByteBuffer.wrap(bytes))
                        .toString();
                return text.length() <= LONGEST_SHOWN
                        ? text
                        : "%s... (%d bytes)".formatted(text.substring(0, LONGEST_SHOWN), bytes.length);
            } catch (CharacterCodingException binary) {
                return "(%s, not text)".formatted(Words.count(bytes.length, "byte"));
            }
        }
    }

    @Override
    protected int run(Api api, Terminal terminal) {
        String name = key.startsWith("/") ? key.substring(1) : key;
        if (name.isEmpty() || limit < 1) {
            throw new CommandFailure(name.isEmpty() ? "the key is empty" : "-limit must be at least 1");
        }
        ArrayNode values = JsonNodeFactory.instance.arrayNode();
        Progress progress = new Progress(terminal.err()::println);
        String token = "";
        do {
            Reply page = api.get(Route.of("audit", "key", name)
                    .with("per_page", limit - values.size())
                    .with("next_token", token));
            page.json().forEach(values::add);
            token = page.nextToken();
            progress.stillAt(() -> "index " + page.nextToken());
        } while (!token.isEmpty() && values.size() < limit);
        Report report = new Report(terminal, false);
        if (json) {
            report.json(values);
        } else if (values.isEmpty()) {
            throw new CommandFailure("key \"%s\" has not been written within the journal's retention".formatted(name));
        } else {
            report.line(Table.of(Json.readList(values, Value.class))
                    .column("Index", Value::index)
                    .column("Time", value -> Words.time(value.time()))
                    .column("Actor", Value::actor)
                    .column("Value", Value::shown)
                    .table());
        }
        return 0;
    }
}
