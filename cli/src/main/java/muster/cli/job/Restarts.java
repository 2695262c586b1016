package muster.cli.job;

import java.util.List;
import java.util.Set;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.model.AllocationInfo;
import muster.cli.model.EvaluationInfo;
import muster.cli.model.PlacementInfo;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;

/** The two ways to restart an allocation of a job. */
record Restarts(Lookup.Found job, Report report) {
    /** With no task named, all that run. */
    void inPlace(AllocationInfo allocation, Set<String> tasks, boolean allTasks) {
        report.detail("Restarting allocation \"%s\" of group \"%s\""
                .formatted(report.id(allocation.id()), allocation.taskGroup()));
        List<String> names = tasks.isEmpty()
                ? List.of("")
                : tasks.stream().filter(allocation.taskNames()::contains).toList();
        for (String name : names) {
            job.api()
                    .put(
                            Route.of("client", "allocation", allocation.id(), "restart"),
                            Json.object().put("TaskName", name).put("AllTasks", allTasks));
        }
    }

    /** Returns once the replacement runs, so that no more are down at a time than were asked for. */
    void replace(AllocationInfo old, boolean hurry) {
        report.detail("Replacing allocation \"%s\" of group \"%s\"".formatted(report.id(old.id()), old.taskGroup()));
        Reply stopped =
                job.api().put(Route.of("allocation", old.id(), "stop").with("no_shutdown_delay", hurry), Json.object());
        EvaluationInfo evaluation = job.api()
                .await(
                        Route.of("evaluation", stopped.json().path("EvalID").asText()),
                        reply -> reply.as(EvaluationInfo.class).hasEnded())
                .as(EvaluationInfo.class);
        AllocationInfo next = successor(old, evaluation);
        AllocationInfo started = job.api()
                .await(
                        Route.of("allocation", next.id()),
                        reply -> !reply.as(AllocationInfo.class).clientStatus().equals("pending"))
                .as(AllocationInfo.class);
        if (!Set.of("running", "complete").contains(started.clientStatus())) {
            throw new CommandFailure("its replacement %s is %s".formatted(started.id(), started.clientStatus()));
        }
        report.detail(
                "Allocation \"%s\" took over from \"%s\"".formatted(report.id(started.id()), report.id(old.id())));
    }

    /** An evaluation that was merged into another ends before that one has placed anything. */
    private AllocationInfo successor(AllocationInfo old, EvaluationInfo evaluation) {
        List<EvaluationInfo> settled = job.api()
                .await(
                        job.route().then("evaluations"),
                        reply -> reply.asList(EvaluationInfo.class).stream().noneMatch(EvaluationInfo::isDue))
                .asList(EvaluationInfo.class);
        boolean onEveryNode = evaluation.type().startsWith("sys");
        return job.api().getAfter(job.route().then("allocations"), 0).asList(AllocationInfo.class).stream()
                .filter(each -> each.name().equals(old.name()) && each.createIndex() > evaluation.createIndex())
                .filter(each -> !onEveryNode || each.nodeId().equals(old.nodeId()))
                .findFirst()
                .orElseThrow(() -> new CommandFailure("it was stopped, and no replacement was placed"
                        + settled.stream()
                                .filter(each ->
                                        each.leftWorkUnplaced() && each.createIndex() >= evaluation.createIndex())
                                .findFirst()
                                .map(failed -> ":\n" + PlacementInfo.explain(failed.failedTgAllocs()))
                                .orElse("")));
    }
}
