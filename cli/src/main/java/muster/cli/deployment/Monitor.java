package muster.cli.deployment;

import muster.cli.api.Api;
import muster.cli.api.Route;
import muster.cli.model.AllocationInfo;
import muster.cli.model.EvaluationInfo;
import muster.cli.model.PlacementInfo;
import muster.cli.terminal.Report;
import muster.cli.terminal.Screen;

/** Follows an evaluation, then its deployment, and tells what happens. */
public final class Monitor {
    public static final int SUCCEEDED = 0;
    static final int FAILED = 1;
    static final int UNPLACED = 2;

    private final Api api;
    private final Report report;

    public Monitor(Api api, Report report) {
        this.api = api;
        this.report = report;
    }

    /** Returns 1 if the evaluation or its deployment fails; with no deployment, 2 if work was left unplaced. */
    public int follow(String evaluationId) {
        EvaluationInfo evaluation = followEvaluation(evaluationId);
        boolean unplaced = evaluation.leftWorkUnplaced();
        while (!evaluation.nextEval().isEmpty()) {
            evaluation = followEvaluation(evaluation.nextEval());
            unplaced |= evaluation.leftWorkUnplaced();
        }
        if (!evaluation.deploymentId().isEmpty()) {
            return new Rollout(api, report).follow(evaluation.deploymentId());
        }
        if (evaluation.status().equals("failed")) {
            return FAILED;
        }
        return unplaced ? UNPLACED : SUCCEEDED;
    }

    private EvaluationInfo followEvaluation(String id) {
        report.step("Monitoring evaluation \"%s\"".formatted(report.id(id)));
        Route route = Route.of("evaluation", id);
        EvaluationInfo evaluation = api.await(
                        route, reply -> reply.as(EvaluationInfo.class).hasEnded())
                .as(EvaluationInfo.class);
        for (AllocationInfo allocation :
                api.getAfter(route.then("allocations"), 0).asList(AllocationInfo.class)) {
            report.detail("Allocation \"%s\" of group \"%s\" is on node \"%s\""
                    .formatted(report.id(allocation.id()), allocation.taskGroup(), report.id(allocation.nodeId())));
        }
        report.step("Evaluation \"%s\" finished with status \"%s\"%s"
                .formatted(report.id(id), evaluation.status(), because(evaluation.statusDescription())));
        PlacementInfo.explain(evaluation.failedTgAllocs())
                .lines()
                .forEach(line -> report.line("    " + report.screen().paint(Screen.Style.YELLOW, line)));
        if (!evaluation.blockedEval().isEmpty()) {
            report.detail("Evaluation \"%s\" will place the rest once there is room"
                    .formatted(report.id(evaluation.blockedEval())));
        }
        return evaluation;
    }

    static String because(String description) {
        return description.isEmpty() ? "" : ": " + description;
    }
}
