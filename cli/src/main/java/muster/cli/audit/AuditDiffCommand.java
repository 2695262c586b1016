package muster.cli.audit;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.model.DiffInfo;
import muster.cli.terminal.Report;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "diff",
        description = "Show what differs between two moments, in every namespace.",
        footer = {"", "Examples:", "  muster audit diff 812 950", "  muster audit diff '2h ago'"})
final class AuditDiffCommand extends ApiCommand {
    private static final Set<String> NAMED_BY_UUID = Set.of("allocation", "deployment", "node", "session", "token");

    /** What is worth saying of something that came or went. */
    private static final Set<String> HEADLINE = Set.of("Version", "Status", "ClientStatus", "Node");

    @Parameters(index = "0", paramLabel = "FROM", description = "The first moment: " + Moments.FORMS + ".")
    String from = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "TO", description = "The second. Default: now.")
    String to = "";

    @Option(names = "-json", description = "Print the API's JSON.")
    boolean json;

    @Option(names = "-verbose", description = "Show whole ids, and every field of what was added or deleted.")
    boolean verbose;

    record Point(long index, String time) {
        String describe() {
            return index == 0 ? "the start" : "index %d (%s)".formatted(index, Words.time(time));
        }
    }

    record Change(
            String kind,
            String namespace,
            String id,
            String name,
            String type,
            List<DiffInfo.Change> fields,
            @Nullable DiffInfo diff) {}

    record Difference(Point from, Point to, List<Change> changes) {}

    @Override
    protected int run(Api api, Terminal terminal) {
        Instant now = Instant.now();
        Route route = Route.of("audit", "diff")
                .with("from", Moments.at(from, now))
                .with("to", to.isEmpty() ? null : Moments.at(to, now));
        Reply reply = Waiting.shown(terminal, "the two states to be rebuilt", () -> api.get(route));
        Report report = new Report(terminal, verbose);
        if (json) {
            report.json(reply.json());
            return 0;
        }
        Difference difference = reply.as(Difference.class);
        report.line("%s from %s to %s"
                .formatted(
                        Words.count(difference.changes().size(), "change"),
                        difference.from().describe(),
                        difference.to().describe()));
        difference.changes().forEach(change -> show(change, report));
        return 0;
    }

    private void show(Change change, Report report) {
        boolean edited = change.type().equals("Edited");
        boolean added = change.type().equals("Added");
        String title = "%s %s %s%s%s"
                .formatted(
                        edited ? "+/-" : added ? "+" : "-",
                        change.kind(),
                        change.kind().equals("job") || change.kind().equals("variable") ? change.namespace() + "/" : "",
                        NAMED_BY_UUID.contains(change.kind()) ? report.id(change.id()) : change.id(),
                        change.name().isEmpty() ? "" : " (" + change.name() + ")");
        String traits = change.fields().stream()
                .filter(field -> !edited && (verbose || HEADLINE.contains(field.name())))
                .map(field -> field.name() + " " + (added ? field.replacement() : field.old()))
                .collect(Collectors.joining(", "));
        report.line(Words.printable(traits.isEmpty() ? title : title + ": " + traits));
        for (DiffInfo.Change field : edited ? change.fields() : List.<DiffInfo.Change>of()) {
            report.line(Words.printable(
                    field.old().equals(field.replacement())
                            ? "      %s: changed".formatted(field.name())
                            : "      %s: \"%s\" => \"%s\"".formatted(field.name(), field.old(), field.replacement())));
        }
        if (change.diff() != null) {
            change.diff().render(verbose, report.screen()).lines().skip(1).forEach(line -> report.line("    " + line));
        }
    }
}
