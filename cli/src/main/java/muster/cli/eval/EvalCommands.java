package muster.cli.eval;

import com.fasterxml.jackson.databind.node.ObjectNode;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.ListFlags;
import muster.cli.api.Lookup;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.api.StateCommand;
import muster.cli.model.EvaluationInfo;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "eval",
        description = "Inspect the scheduler's evaluations.",
        subcommands = {EvalCommands.Delete.class, EvalCommands.All.class, EvalStatusCommand.class})
public final class EvalCommands {
    @Command(
            name = "list",
            description = "List evaluations, newest first.",
            footer = {"", "Example:", "  muster eval list -job web -status blocked"})
    static final class All extends StateCommand {
        @Option(names = "-job", paramLabel = "JOB", description = "Only this job's.")
        String job = "";

        @Option(
                names = "-status",
                paramLabel = "STATUS",
                description = "pending, blocked, complete, failed or canceled.")
        String status = "";

        @Mixin
        ListFlags listing = new ListFlags();

        @Override
        protected void show(Api api, Report report) {
            Route route = Route.of("evaluations")
                    .with("job", job)
                    .with("status", status)
                    .with("reverse", true);
            present(
                    api.get(listing.narrow(route)),
                    report,
                    reply -> report.line(Table.of(reply.asList(EvaluationInfo.class))
                            .column("ID", evaluation -> report.id(evaluation.id()))
                            .column("Priority", EvaluationInfo::priority)
                            .column("Triggered By", EvaluationInfo::triggeredBy)
                            .column("Job ID", EvaluationInfo::jobId)
                            .column("Namespace", EvaluationInfo::namespace)
                            .column("Node ID", evaluation -> report.id(evaluation.nodeId()))
                            .column("Status", EvaluationInfo::status)
                            .column("Placement Failures", EvaluationInfo::leftWorkUnplaced)
                            .or("No evaluations")));
        }
    }

    @Command(
            name = "delete",
            description = "Delete evaluations, to clear a backlog. The broker must be paused.",
            footer = {"", "Example:", "  muster eval delete -yes -filter 'JobID == web and Status == pending'"})
    static final class Delete extends ApiCommand {
        @Parameters(arity = "0..1", paramLabel = "EVALUATION", description = "An evaluation's id, or its start.")
        String prefix = "";

        @Option(names = "-filter", paramLabel = "EXPRESSION", description = "Delete all that match.")
        String filter = "";

        @Option(names = "-yes", description = "Do not ask before deleting by filter.")
        boolean yes;

        @Override
        protected int run(Api api, Terminal terminal) {
            if (prefix.isEmpty() == filter.isEmpty()) {
                throw new CommandFailure("give either an evaluation's id or -filter");
            }
            ObjectNode request = Json.object().put("Filter", filter);
            if (filter.isEmpty()) {
                request.putArray("EvalIDs")
                        .add(Lookup.byUuid(api, "evaluation", prefix).id());
            } else if (!yes
                    && !terminal.confirms("Delete %s?"
                            .formatted(counted(api.in("*")
                                    .get(Route.of("evaluations", "count").with("filter", filter)))))) {
                throw new CommandFailure("deleted nothing: answer yes, or give -yes");
            }
            terminal.out().println("Deleted " + counted(api.delete(Route.of("evaluations"), request)));
            return 0;
        }

        private static String counted(Reply reply) {
            return Words.count(reply.json().path("Count").asLong(), "evaluation");
        }
    }
}
