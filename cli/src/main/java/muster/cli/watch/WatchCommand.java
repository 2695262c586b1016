package muster.cli.watch;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.ApiFailure;
import muster.cli.api.Json;
import muster.cli.api.Patience;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import muster.persistence.embedded.Preflight;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "watch",
        description = "Print a read's result, then again at each change. Also keeps named watches.",
        subcommands = {WatchDeleteCommand.class, WatchListCommand.class, WatchPutCommand.class},
        footer = {
            "",
            "Examples:",
            "  muster watch /v1/job/hello/allocations",
            "  muster watch put -type job -job hello -webhook http://127.0.0.1:9000/hook hello-changes",
            "  muster watch -json hello-changes"
        })
public final class WatchCommand extends ApiCommand {
    private static final Duration BEFORE_RECONNECTING = Duration.ofMillis(250);

    @Parameters(arity = "0..1", paramLabel = "WHAT", description = "A path of the API, or a named watch.")
    String what = "";

    @Option(names = "-json", description = "Print one line for each result: {\"Index\", \"Event\", \"Data\"}.")
    boolean json;

    @Option(names = "-count", paramLabel = "N", description = "Exit after N results.")
    long count = Long.MAX_VALUE;

    @Option(names = "-index", paramLabel = "N", description = "Wait for a result newer than this index.")
    @Nullable
    Long after;

    @Override
    protected int run(Api api, Terminal terminal) {
        if (what.isEmpty()) {
            throw new CommandFailure("name a path, such as /v1/jobs, or a watch; see 'muster watch -help'");
        }
        Route route = what.startsWith("/") ? Route.parse(what) : Route.of("watch", what, "stream");
        InputStream stream = api.events(route, after);
        while (printUntilItEnds(stream, terminal)) {
            Patience.pause(BEFORE_RECONNECTING);
            try {
                stream = Patience.retrying(() -> api.events(route, after));
            } catch (ApiFailure e) {
                if (!e.isNotFound()) {
                    throw e;
                }
                terminal.err().println("The watch was deleted");
                break;
            }
        }
        return 0;
    }

    /** Returns whether more results are wanted. */
    private boolean printUntilItEnds(InputStream stream, Terminal terminal) {
        try (stream) {
            EventReader reader = new EventReader(stream);
            while (count > 0 && !terminal.out().checkError()) {
                Optional<EventReader.Frame> frame = reader.next();
                if (frame.isEmpty()) {
                    return true;
                }
                print(frame.get(), terminal.out());
            }
            return false;
        } catch (IOException e) {
            terminal.warn("lost the stream (%s); reconnecting".formatted(Preflight.reason(e)));
            return true;
        }
    }

    private void print(EventReader.Frame frame, PrintStream out) {
        JsonNode data = Json.parse(frame.data(), "the stream's data");
        if (frame.id().matches("\\d{1,18}")) {
            after = Long.valueOf(frame.id());
        }
        count--;
        if (json) {
            out.println(Json.object()
                    .put("Index", after)
                    .put("Event", frame.event())
                    .<JsonNode>set("Data", data));
        } else {
            out.printf("==> %s: index %d%n", Words.time(Instant.now()), after);
            out.println(frame.event().equals("absent") ? "(absent)" : Json.pretty(data));
        }
    }
}
