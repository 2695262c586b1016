package muster.cli.audit;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.ApiFailure;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "why",
        description = "Tell how an allocation, a job or a node came to be as it is, root cause first.",
        footer = {
            "",
            "Examples:",
            "  muster why 5b011cdc             # why did this allocation move, or fail?",
            "  muster why web                  # what blocks this job, or how did it end?",
            "  muster why -at '8h ago' worker-3"
        })
public final class WhyCommand extends ApiCommand {
    private static final int MOST_SHOWN = 20;

    enum Kind {
        ALLOCATION,
        JOB,
        NODE;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Parameters(
            paramLabel = "ID",
            description = "A job's ID, a node's name, or the start of any of their IDs or of an allocation's.")
    String typed = "";

    @Option(names = "-kind", paramLabel = "KIND", description = "allocation, job or node, if ID could be several.")
    String kind = "";

    @Option(names = "-at", paramLabel = "WHEN", description = "As it was then: " + Moments.FORMS + ".")
    String at = "";

    @Option(names = "-json", description = "Print the entries as the API gives them.")
    boolean json;

    private boolean denied;

    record Listed(String id, String name, String namespace) {}

    private record Match(Kind kind, Listed listed) {}

    record Step(long index, String time, String actor, String summary) {}

    @Override
    protected int run(Api api, Terminal terminal) {
        if (typed.isBlank()) {
            throw new CommandFailure("the ID is empty");
        }
        String moment = at.isEmpty() ? null : Moments.at(at, Instant.now());
        Reply chain = Waiting.shown(terminal, "the journal", () -> explain(api, moment));
        Report report = new Report(terminal, false);
        if (json) {
            report.json(chain.json());
        } else if (chain.json().isEmpty()) {
            report.line("Nothing has happened to it within the journal's retention.");
        } else {
            report.line(Table.of(chain.asList(Step.class))
                    .column("Index", Step::index)
                    .column("Time", step -> Words.time(step.time()))
                    .column("Actor", step -> report.actor(step.actor()))
                    .column("What happened", Step::summary)
                    .table());
        }
        return 0;
    }

    /** A whole ID or name wins over a prefix, even if only the journal remembers it. */
    private Reply explain(Api api, @Nullable String moment) {
        List<Kind> kinds = kinds();
        for (Kind each : kinds) {
            boolean couldBe = each == Kind.JOB
                    || typed.matches(each == Kind.NODE ? "[0-9a-f-]{36}" : "[0-9a-fA-F]{8}[0-9a-fA-F-]{0,28}");
            Optional<Reply> chain = couldBe ? ask(api, why(each, typed, moment), kinds) : Optional.empty();
            if (chain.isPresent()) {
                return chain.get();
            }
        }
        Match match = only(matches(api, kinds, moment));
        return api.in(match.listed().namespace())
                .get(why(match.kind(), match.listed().id(), moment));
    }

    private List<Kind> kinds() {
        List<Kind> kinds = Stream.of(Kind.values())
                .filter(each -> kind.isEmpty()
                        || each.label().equals(kind)
                        || (each == Kind.ALLOCATION && kind.equals("alloc")))
                .toList();
        if (kinds.isEmpty()) {
            throw new CommandFailure("-kind must be allocation, job or node, not \"%s\"".formatted(kind));
        }
        return kinds;
    }

    private static Route why(Kind kind, String id, @Nullable String moment) {
        return Route.of("audit", "why", kind.label(), id).with("at", moment);
    }

    /** A token that may not read one kind can still be asking about another. */
    private Optional<Reply> ask(Api api, Route route, List<Kind> kinds) {
        try {
            return api.find(route);
        } catch (ApiFailure e) {
            if (!e.isForbidden() || kinds.size() == 1) {
                throw e;
            }
            denied = true;
            return Optional.empty();
        }
    }

    private List<Match> matches(Api api, List<Kind> kinds, @Nullable String moment) {
        List<Match> matches = new ArrayList<>();
        for (Kind each : kinds) {
            if (each == Kind.ALLOCATION && !typed.matches("[0-9a-f]{2}[0-9a-f-]*")) {
                continue;
            }
            // The API searches IDs by whole bytes, and nodes not at all by name.
            String prefix = switch (each) {
                case ALLOCATION -> typed.substring(0, Math.min(8, typed.length()) / 2 * 2);
                case JOB -> typed;
                case NODE -> "";
            };
            ask(api, Route.of(each.label() + "s").with("prefix", prefix).with("at", moment), kinds).stream()
                    .flatMap(reply -> reply.asList(Listed.class).stream())
                    .filter(listed -> listed.id().startsWith(typed)
                            || (each == Kind.NODE && listed.name().equals(typed)))
                    .forEach(listed -> matches.add(new Match(each, listed)));
        }
        List<Match> named = matches.stream()
                .filter(match ->
                        match.kind() == Kind.NODE && match.listed().name().equals(typed))
                .toList();
        return named.isEmpty() ? matches : named;
    }

    private Match only(List<Match> matches) {
        if (matches.isEmpty()) {
            throw new CommandFailure(
                    "\"%s\" names no allocation, job or node%s"
                            .formatted(
                                    typed,
                                    denied
                                            ? " that this token may read (permission denied)"
                                            : "; for one that was collected, give its whole ID, or 8 characters of an allocation's"));
        }
        if (matches.size() > 1) {
            throw new CommandFailure("\"%s\" matches %d things:\n\n%s"
                    .formatted(
                            typed,
                            matches.size(),
                            Table.of(matches.subList(0, Math.min(MOST_SHOWN, matches.size())))
                                    .column("Kind", match -> match.kind().label())
                                    .column("ID", match -> match.listed().id())
                                    .column("Name", match -> match.listed().name())
                                    .table()));
        }
        return matches.get(0);
    }
}
