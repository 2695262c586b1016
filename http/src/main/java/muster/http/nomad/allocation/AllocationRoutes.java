package muster.http.nomad.allocation;

import static java.util.Objects.requireNonNullElse;
import static muster.protocol.acl.Capability.ALLOC_LIFECYCLE;
import static muster.protocol.acl.Capability.READ_JOB;

import java.util.List;
import java.util.concurrent.CompletionStage;
import muster.http.acl.Rules;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Reads;
import muster.http.nomad.Visible;
import muster.http.nomad.Writes;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.Transition;
import muster.protocol.entity.Ids;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationCommand;
import muster.protocol.evaluation.Trigger;
import muster.protocol.job.JobVersion;

/** Every route of allocations that a server answers itself. */
public final class AllocationRoutes {
    private AllocationRoutes() {}

    public static List<Route> of(Reads reads, Writes writes) {
        return List.of(
                reads.list(
                                "/v1/allocations",
                                (request, listing) -> new AllocationQueries.All(
                                        reads.ages(),
                                        Visible.of(request, READ_JOB),
                                        listing,
                                        request.parameters().flag("resources"),
                                        request.parameters().flag("task_states", true)))
                        .taking("resources", "task_states")
                        .needs(Rules.listing(READ_JOB)),
                reads.route("/v1/allocation/{id}", request -> AllocationQueries.ONE.of(request.path("id")))
                        .needs(Rules.of(Rules.Owner.ALLOCATION, READ_JOB)),
                reads.list(
                                "/v1/job/{job*}/allocations",
                                (request, listing) -> new AllocationQueries.OfJob(
                                        Namespaces.job(request),
                                        request.parameters().flag("all"),
                                        listing))
                        .taking("all")
                        .needs(Rules.inNamespace(READ_JOB)),
                reads.list(
                                "/v1/node/{id}/allocations",
                                (request, listing) -> new AllocationQueries.OnNode(
                                        request.path("id"), Visible.wherever(request.sight(), READ_JOB), listing))
                        .needs(Rules.NODE_READ),
                reads.list(
                                "/v1/evaluation/{id}/allocations",
                                (request, listing) -> new AllocationQueries.OfEvaluation(request.path("id"), listing))
                        .needs(Rules.of(Rules.Owner.EVALUATION, READ_JOB)),
                reads.list(
                                "/v1/deployment/allocations/{id}",
                                (request, listing) -> new AllocationQueries.OfDeployment(request.path("id"), listing))
                        .needs(Rules.of(Rules.Owner.DEPLOYMENT, READ_JOB)),
                Route.put("/v1/allocation/{id}/stop", request -> stop(writes, request))
                        .taking("reschedule", "no_shutdown_delay")
                        .needs(Rules.of(Rules.Owner.ALLOCATION, ALLOC_LIFECYCLE)));
    }

    /** The scheduler always replaces what is stopped, which is what {@code reschedule} asks for. */
    private static CompletionStage<Reply> stop(Writes writes, Request request) {
        return writes.freshView(request).thenCompose(state -> {
            Allocation allocation = ApiException.found(state.allocation(request.path("id")), "alloc");
            AllocationEvent mark = new AllocationEvent.AllocationMarked(allocation.id(), Transition.REPLACE);
            List<AllocationEvent> steps = request.parameters().flag("no_shutdown_delay")
                    ? List.of(new AllocationEvent.AllocationHurried(allocation.id()), mark)
                    : List.of(mark);
            JobVersion job = requireNonNullElse(state.currentVersion(allocation.job()), state.versionOf(allocation));
            Evaluation evaluation = Evaluation.pending(Ids.random(), job, Trigger.ALLOC_STOP);
            return writes.submit(request, new AllocationCommand.ApplyPlan(allocation.nodeId(), steps))
                    .thenCompose(marked ->
                            writes.submit(request, new EvaluationCommand.Evaluate(evaluation, false), marked.reached()))
                    .thenApply(outcome -> Writes.reply(outcome.reached(), writes.evaluated(evaluation.id())));
        });
    }
}
