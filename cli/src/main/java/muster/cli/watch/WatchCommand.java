package muster.cli.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.ApiFailure;
import muster.cli.api.ConsulFlags;
import muster.cli.api.Json;
import muster.cli.api.Patience;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Verbatim;
import muster.cli.terminal.Words;
import muster.persistence.IoFailures;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "watch",
        description = {
            "Print a read's result, then again at each change. Also keeps named watches.",
            "With -type it works as 'consul watch': it runs a command at each change, or prints the result once."
        },
        subcommands = {WatchDeleteCommand.class, WatchListCommand.class, WatchPutCommand.class},
        footer = {
            "",
            "Examples:",
            "  muster watch /v1/job/hello/allocations",
            "  muster watch -type service -service web -passingonly ./rewrite-upstreams",
            "  muster watch put -type job -job hello -webhook http://127.0.0.1:9000/hook hello-changes",
            "  muster watch -json hello-changes"
        })
public final class WatchCommand extends ApiCommand implements Verbatim {
    private static final Duration BEFORE_RECONNECTING = Duration.ofMillis(250);

    @Parameters(paramLabel = "WHAT", description = "A path of the API or a named watch; with -type, the command.")
    List<String> words = new ArrayList<>();

    @Option(names = "-json", description = "Print one line for each result: {\"Index\", \"Event\", \"Data\"}.")
    boolean json;

    @Option(names = "-count", paramLabel = "N", description = "Exit after N results.")
    @Nullable
    Long count;

    @Option(names = "-index", paramLabel = "N", description = "Wait for a result newer than this index.")
    @Nullable
    Long after;

    @Option(names = "-shell", fallbackValue = "true", description = "With =false, run the command without a shell.")
    @Nullable
    Boolean shell;

    @Mixin
    TargetFlags target = new TargetFlags();

    @Mixin
    ConsulFlags consulPort = new ConsulFlags();

    @Spec
    @Nullable
    CommandSpec spec;

    private String type = "";
    private long wanted;
    private long newestEvent;

    /** The words after the flags are then a command, whose own flags are not Muster's. */
    @Option(names = "-type", paramLabel = "TYPE", description = TargetFlags.TYPES)
    void chooseType(String chosen) {
        type = chosen;
        requireNonNull(spec).parser().stopAtPositional(true);
    }

    @Override
    public void typed(List<String> all) {
        words = type.isEmpty() ? words : all.subList(all.size() - words.size(), all.size());
    }

    @Override
    protected int run(Api httpPort, Terminal terminal) {
        if (type.isEmpty() && (words.size() != 1 || !target.given().isEmpty())) {
            throw new CommandFailure(
                    "name a path, such as /v1/jobs, or a watch, or give -type; see 'muster watch -help'");
        }
        boolean consuls = !type.isEmpty() && TargetFlags.isConsuls(type);
        if (consuls) {
            refuse("the Consul port, which -http-addr names", "-address", "-namespace", "-region");
        } else {
            refuse("the API port, which -address names", "-http-addr", "-token-file", "-datacenter", "-stale");
        }
        Api api = consuls ? connect(consulPort, terminal) : httpPort;
        Route route = route(api);
        wanted = requireNonNullElse(count, words.isEmpty() ? 1 : Long.MAX_VALUE);
        InputStream stream = api.events(route, after);
        while (deliverUntilItEnds(stream, terminal)) {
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

    private void refuse(String port, String... flagsOfTheOther) {
        for (String flag : flagsOfTheOther) {
            if (requireNonNull(spec).commandLine().getParseResult().hasMatchedOption(flag)) {
                throw new CommandFailure("%s would have no effect: this watch reads %s".formatted(flag, port));
            }
        }
    }

    private Route route(Api api) {
        if (!type.isEmpty()) {
            return target.route(type, api);
        }
        String what = words.get(0);
        return what.startsWith("/") ? Route.parse(what) : Route.of("watch", what, "stream");
    }

    /** Returns whether more results are wanted. */
    private boolean deliverUntilItEnds(InputStream stream, Terminal terminal) {
        try (stream) {
            EventReader reader = new EventReader(stream);
            while (wanted > 0 && !terminal.out().checkError()) {
                Optional<EventReader.Frame> frame = reader.next();
                if (frame.isEmpty()) {
                    return true;
                }
                deliver(frame.get(), terminal);
            }
            return false;
        } catch (IOException e) {
            terminal.warn("lost the stream (%s); reconnecting".formatted(IoFailures.reason(e)));
            return true;
        }
    }

    private void deliver(EventReader.Frame frame, Terminal terminal) {
        JsonNode data = shaped(Json.parse(frame.data(), "the stream's data"));
        if (frame.id().matches("\\d{1,18}")) {
            after = Long.valueOf(frame.id());
        }
        boolean handled = !type.isEmpty() && !words.isEmpty();
        if (handled && type.equals("event") && data.isEmpty()) {
            return;
        }
        wanted--;
        PrintStream out = terminal.out();
        if (handled) {
            List<String> inShell = List.of(terminal.variable("SHELL").orElse("/bin/sh"), "-c", String.join(" ", words));
            new Handler(Boolean.FALSE.equals(shell) ? words : inShell, terminal)
                    .run(data, requireNonNullElse(after, 0L));
        } else if (json) {
            out.println(Json.object()
                    .put("Index", after)
                    .put("Event", frame.event())
                    .<JsonNode>set("Data", data));
        } else if (type.isEmpty()) {
            out.printf("==> %s: index %d%n", Words.time(Instant.now()), after);
            out.println(frame.event().equals("absent") ? "(absent)" : Json.pretty(data));
        } else {
            out.println(Json.pretty(data));
        }
    }

    /** As Consul's handlers expect it: a key is one object, and each event comes once. */
    private JsonNode shaped(JsonNode result) {
        if (type.equals("key") && result.isArray()) {
            return result.path(0);
        }
        if (!type.equals("event")) {
            return result;
        }
        List<JsonNode> fresh = result.valueStream()
                .filter(event -> event.path("LTime").asLong() > newestEvent)
                .toList();
        fresh.forEach(
                event -> newestEvent = Math.max(newestEvent, event.path("LTime").asLong()));
        return Json.tree(fresh);
    }
}
