package muster.cli.audit;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Patience;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Progress;
import muster.cli.terminal.Report;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "log",
        description = "List the journal's entries, oldest first: what changed, who changed it, and why.",
        footer = {
            "",
            "Examples:",
            "  muster audit log -entity job/default/hello",
            "  muster audit log -since 15m -follow -json"
        })
final class AuditLogCommand extends ApiCommand {
    private static final int PAGE = 500;
    private static final Duration POLL = Duration.ofMillis(500);
    private static final String LINE = "%-7s %-25s %s %-7s %-42s %s%n";

    @Option(names = "-entity", paramLabel = "ENTITY", description = "Such as job/NAMESPACE/ID, node/ID or watch/NAME.")
    String entity = "";

    @Option(names = "-alloc", paramLabel = "ID", description = "One allocation, by at least 8 characters of its id.")
    String allocation = "";

    @Option(names = "-key", paramLabel = "KEY", description = "One KV key.")
    String key = "";

    @Option(names = "-actor", paramLabel = "ACTOR", description = "A token's accessor, anonymous, or a component.")
    String actor = "";

    @Option(names = "-type", paramLabel = "TYPE", description = "An event's type, such as JobRegistered.")
    String type = "";

    @Option(
            names = "-since",
            paramLabel = "WHEN",
            description = "A time in RFC 3339, a date, or an age such as '2h ago'.")
    String since = "";

    @Option(names = "-until", paramLabel = "WHEN", description = "Likewise.")
    String until = "";

    @Option(names = "-from", paramLabel = "INDEX", description = "The first index.")
    @Nullable
    Long from;

    @Option(names = "-to", paramLabel = "INDEX", description = "The last index.")
    @Nullable
    Long to;

    @Option(
            names = {"-follow", "-f"},
            description = "Keep printing new entries.")
    boolean follow;

    @Option(names = "-reverse", description = "Newest first.")
    boolean reverse;

    @Option(names = "-json", description = "Print each entry as one line of JSON.")
    boolean json;

    @Option(names = "-verbose", description = "Show whole accessors, as -actor takes them.")
    boolean verbose;

    record Logged(long index, String time, String entity, String type, String actor, long cause, String summary) {}

    @Override
    protected int run(Api api, Terminal terminal) {
        if (follow && (to != null || !until.isEmpty() || reverse)) {
            throw new CommandFailure("-follow has no end, so it cannot go with -to, -until or -reverse");
        }
        Route filtered = filtered(Instant.now());
        PrintStream out = terminal.out();
        Report report = new Report(terminal, verbose);
        Progress progress = new Progress(terminal.err()::println);
        Reply page = api.get(filtered.with("from", from));
        if (!json) {
            out.printf(LINE, "Index", "Time", padded("Actor"), "Cause", "Entity", "Event");
        }
        while (print(page, out, report) && (follow || !page.nextToken().isEmpty())) {
            if (page.nextToken().isEmpty()) {
                Patience.pause(POLL);
            } else {
                String place = page.nextToken();
                progress.stillAt(() -> "index " + place);
            }
            Route next = filtered.with("from", from).with("next_token", page.nextToken());
            page = Patience.retrying(() -> api.get(next));
        }
        return 0;
    }

    /** Entries are printed as they come, so a column's width cannot follow from them. */
    private String padded(String who) {
        return verbose ? "%-36s".formatted(who) : "%-18s".formatted(who);
    }

    private Route filtered(Instant now) {
        return Route.of("audit", "events")
                .with("entity", entity)
                .with("allocation", allocation)
                .with("key", key)
                .with("reverse", reverse ? true : null)
                .with("actor", actor)
                .with("type", type)
                .with("since", since.isEmpty() ? null : Moments.parse(since, now))
                .with("until", until.isEmpty() ? null : Moments.parse(until, now))
                .with("to", to)
                .with("per_page", PAGE);
    }

    /** Returns whether anyone still reads our output. */
    private boolean print(Reply page, PrintStream out, Report report) {
        for (JsonNode raw : page.json()) {
            Logged entry = Json.read(raw, Logged.class);
            if (json) {
                out.println(raw);
            } else {
                out.printf(
                        LINE,
                        entry.index(),
                        Words.time(entry.time()),
                        padded(Words.printable(report.actor(entry.actor()))),
                        entry.cause() == 0 ? "-" : entry.cause(),
                        Words.printable(entry.entity()),
                        Words.printable(entry.type() + ": " + entry.summary()));
            }
        }
        if (follow && page.nextToken().isEmpty()) {
            // Everything up to the page's index has been searched, whether or not it matched.
            from = Math.max(from == null ? 0 : from, page.index() + 1);
        }
        return !out.checkError();
    }
}
