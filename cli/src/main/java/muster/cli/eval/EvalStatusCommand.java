package muster.cli.eval;

import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Lookup;
import muster.cli.api.Reply;
import muster.cli.job.Monitor;
import muster.cli.model.AllocationInfo;
import muster.cli.model.EvaluationInfo;
import muster.cli.model.PlacementInfo;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description = "Show an evaluation, what it placed, and why the rest did not fit.",
        footer = {"", "Example:", "  muster eval status 9f2e"})
final class EvalStatusCommand extends ApiCommand {
    @Parameters(paramLabel = "EVALUATION", description = "An evaluation's id, or its start.")
    String prefix = "";

    @Option(names = "-monitor", description = "Follow it to its end, with the exit codes of 'job run'.")
    boolean monitor;

    @Option(names = "-json", description = "Print the API's JSON.")
    boolean json;

    @Option(names = "-verbose", description = "Show whole ids.")
    boolean verbose;

    @Override
    protected int run(Api api, Terminal terminal) {
        Report report = new Report(terminal.out(), verbose);
        Lookup.Found found = Lookup.byUuid(api, "evaluation", prefix);
        if (monitor) {
            return new Monitor(found.api(), report).follow(found.id());
        }
        Reply reply = found.api().get(found.route());
        if (json) {
            report.json(reply.json());
            return 0;
        }
        EvaluationInfo evaluation = reply.as(EvaluationInfo.class);
        report.line(fields(evaluation, report));
        Reply placed = found.api().get(found.route().then("allocations"));
        report.section("Placed Allocations", AllocationInfo.table(placed.asList(AllocationInfo.class), report));
        if (evaluation.leftWorkUnplaced()) {
            report.section("Failed Placements", PlacementInfo.explain(evaluation.failedTgAllocs()));
        }
        return 0;
    }

    private static Table fields(EvaluationInfo evaluation, Report report) {
        return Table.fields()
                .field("ID", report.id(evaluation.id()))
                .field("Create Time", report.age(evaluation.createTime()))
                .field("Modify Time", report.age(evaluation.modifyTime()))
                .field("Status", evaluation.status())
                .optionalField("Status Description", evaluation.statusDescription())
                .field("Type", evaluation.type())
                .field("TriggeredBy", evaluation.triggeredBy())
                .field("Job ID", evaluation.jobId())
                .field("Namespace", evaluation.namespace())
                .optionalField("Node ID", report.id(evaluation.nodeId()))
                .field("Priority", evaluation.priority())
                .field("Placement Failures", evaluation.leftWorkUnplaced())
                .optionalField("Previous Eval", report.id(evaluation.previousEval()))
                .optionalField("Next Eval", report.id(evaluation.nextEval()))
                .optionalField("Blocked Eval", report.id(evaluation.blockedEval()));
    }
}
