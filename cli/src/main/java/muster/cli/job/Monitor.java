package muster.cli.job;

import java.time.Instant;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import muster.cli.api.Api;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.model.AllocationInfo;
import muster.cli.model.DeploymentInfo;
import muster.cli.model.EvaluationInfo;
import muster.cli.model.PlacementInfo;
import muster.cli.terminal.Report;
import muster.cli.terminal.Words;

/** Follows an evaluation, then its deployment, and tells what happens. */
public final class Monitor {
    static final int SUCCEEDED = 0;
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
            return followDeployment(evaluation.deploymentId());
        }
        if (evaluation.status().equals("failed")) {
            return FAILED;
        }
        return unplaced ? UNPLACED : SUCCEEDED;
    }

    private EvaluationInfo followEvaluation(String id) {
        headline("Monitoring evaluation \"%s\"".formatted(report.id(id)));
        Route route = Route.of("evaluation", id);
        EvaluationInfo evaluation = await(route, EvaluationInfo.class, EvaluationInfo::hasEnded);
        for (AllocationInfo allocation :
                api.getAfter(route.then("allocations"), 0).asList(AllocationInfo.class)) {
            detail("Allocation \"%s\" of group \"%s\" is on node \"%s\""
                    .formatted(report.id(allocation.id()), allocation.taskGroup(), report.id(allocation.nodeId())));
        }
        headline("Evaluation \"%s\" finished with status \"%s\"%s"
                .formatted(report.id(id), evaluation.status(), because(evaluation.statusDescription())));
        PlacementInfo.explain(evaluation.failedTgAllocs()).lines().forEach(this::detail);
        if (!evaluation.blockedEval().isEmpty()) {
            detail("Evaluation \"%s\" will place the rest once there is room"
                    .formatted(report.id(evaluation.blockedEval())));
        }
        return evaluation;
    }

    private int followDeployment(String id) {
        headline("Monitoring deployment \"%s\"; Ctrl-C leaves it running".formatted(report.id(id)));
        Map<String, String> lastSaid = new TreeMap<>();
        DeploymentInfo ended = await(Route.of("deployment", id), DeploymentInfo.class, deployment -> {
            progress(deployment).forEach((subject, line) -> {
                if (!line.equals(lastSaid.put(subject, line))) {
                    detail(line);
                }
            });
            return deployment.hasEnded();
        });
        headline("Deployment \"%s\" %s%s".formatted(report.id(id), ended.status(), because(ended.statusDescription())));
        return ended.status().equals("successful") ? SUCCEEDED : FAILED;
    }

    /** A line for each group, and under the empty name one for the whole. */
    private static SortedMap<String, String> progress(DeploymentInfo deployment) {
        SortedMap<String, String> lines = new TreeMap<>();
        if (!deployment.hasEnded()) {
            lines.put("", deployment.statusDescription());
        }
        deployment
                .taskGroups()
                .forEach((name, group) -> lines.put(
                        name,
                        "Group \"%s\": %d of %d placed, %d healthy, %d unhealthy"
                                .formatted(
                                        name,
                                        group.placedAllocs(),
                                        group.desiredTotal(),
                                        group.healthyAllocs(),
                                        group.unhealthyAllocs())));
        return lines;
    }

    private <T> T await(Route route, Class<T> type, Predicate<T> done) {
        Reply reply = api.getAfter(route, 0);
        while (!done.test(reply.as(type))) {
            reply = api.getAfter(route, Math.max(1, reply.index()));
        }
        return reply.as(type);
    }

    private static String because(String description) {
        return description.isEmpty() ? "" : ": " + description;
    }

    private void headline(String text) {
        report.line("==> " + Words.time(Instant.now()) + ": " + Words.printable(text));
    }

    private void detail(String text) {
        report.line("    " + Words.printable(text));
    }
}
