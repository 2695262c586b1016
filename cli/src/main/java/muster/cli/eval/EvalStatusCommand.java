package muster.cli.eval;

import muster.cli.api.Api;
import muster.cli.api.Lookup;
import muster.cli.api.Reply;
import muster.cli.api.StateCommand;
import muster.cli.deployment.Monitor;
import muster.cli.model.AllocationInfo;
import muster.cli.model.EvaluationInfo;
import muster.cli.model.PlacementInfo;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description = "Show an evaluation, what it placed, and why the rest did not fit.",
        footer = {"", "Example:", "  muster eval status 9f2e"})
final class EvalStatusCommand extends StateCommand {
    @Parameters(paramLabel = "EVALUATION", description = "An evaluation's id, or its start.")
    String prefix = "";

    @Option(names = "-monitor", description = "Follow it to its end, with the exit codes of 'job run'.")
    boolean monitor;

    @Override
    protected void show(Api api, Report report) {
        past.refuseWith(monitor, "-monitor");
        if (monitor && wantsJson()) {
            throw new CommandFailure("-monitor goes with neither -json nor -t");
        }
        Lookup.Found found = Lookup.byUuid(api, "evaluation", prefix);
        if (monitor) {
            exitWith(new Monitor(found.api(), report).follow(found.id()));
        } else {
            present(found.api().get(found.route()), report, reply -> describe(found, reply, report));
        }
    }

    private static void describe(Lookup.Found found, Reply reply, Report report) {
        EvaluationInfo evaluation = reply.as(EvaluationInfo.class);
        report.line(fields(evaluation, report));
        Reply placed = found.api().get(found.route().then("allocations"));
        report.section("Placed Allocations", AllocationInfo.table(placed.asList(AllocationInfo.class), report));
        if (evaluation.leftWorkUnplaced()) {
            report.section("Failed Placements", PlacementInfo.explain(evaluation.failedTgAllocs()));
        }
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
