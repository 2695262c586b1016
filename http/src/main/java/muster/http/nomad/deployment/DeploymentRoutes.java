package muster.http.nomad.deployment;

import static muster.protocol.acl.Capability.FAIL_DEPLOYMENT;
import static muster.protocol.acl.Capability.PAUSE_DEPLOYMENT;
import static muster.protocol.acl.Capability.PROMOTE_DEPLOYMENT;
import static muster.protocol.acl.Capability.READ_JOB;
import static muster.protocol.acl.Capability.SET_ALLOC_HEALTH_DEPLOYMENT;
import static muster.protocol.acl.Capability.SUBMIT_JOB;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import muster.http.acl.Rules;
import muster.http.edge.ApiException;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.json.Fields;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Reads;
import muster.http.nomad.Visible;
import muster.http.nomad.Writes;
import muster.http.nomad.allocation.Amendments;
import muster.protocol.acl.Capability;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.Health;
import muster.protocol.deployment.Deployment;
import muster.protocol.deployment.DeploymentCommand;
import muster.protocol.entity.Command;
import muster.protocol.entity.Ids;
import muster.protocol.entity.Outcome;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationCommand;
import muster.protocol.evaluation.Trigger;
import muster.protocol.job.Job;
import muster.protocol.job.JobVersion;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;

/** Every route of deployments. */
public final class DeploymentRoutes {
    private final Writes writes;

    /** What a request makes of the deployment that it names. */
    private interface Action {
        CompletionStage<Outcome> carryOut(
                Request request, ClusterState state, Deployment deployment, String evaluationId);
    }

    private DeploymentRoutes(Writes writes) {
        this.writes = writes;
    }

    public static List<Route> of(Reads reads, Writes writes) {
        DeploymentRoutes routes = new DeploymentRoutes(writes);
        return List.of(
                reads.list(
                                "/v1/deployments",
                                (request, listing) ->
                                        new DeploymentQueries.All(reads.ages(), Visible.of(request, READ_JOB), listing))
                        .needs(Rules.listing(READ_JOB)),
                reads.route("/v1/deployment/{id}", request -> DeploymentQueries.ONE.of(request.path("id")))
                        .needs(Rules.of(Rules.Owner.DEPLOYMENT, READ_JOB)),
                reads.list(
                                "/v1/job/{job*}/deployments",
                                (request, listing) -> new DeploymentQueries.OfJob(
                                        Namespaces.job(request),
                                        request.parameters().flag("all"),
                                        listing))
                        .taking("all")
                        .needs(Rules.inNamespace(READ_JOB)),
                reads.route(
                                "/v1/job/{job*}/deployment",
                                request -> new DeploymentQueries.Latest(Namespaces.job(request)))
                        .needs(Rules.inNamespace(READ_JOB)),
                routes.acting("fail", FAIL_DEPLOYMENT, routes::fail),
                routes.acting("pause", PAUSE_DEPLOYMENT, routes::pause),
                routes.acting("promote", PROMOTE_DEPLOYMENT, routes::promote),
                routes.acting("allocation-health", SET_ALLOC_HEALTH_DEPLOYMENT, routes::setHealth));
    }

    private Route acting(String verb, Capability sufficient, Action action) {
        return Route.put(
                        "/v1/deployment/" + verb + "/{id}",
                        request -> writes.freshView(request).thenCompose(state -> {
                            Deployment deployment =
                                    ApiException.found(state.deployment(request.path("id")), "deployment");
                            String evaluationId = Ids.random();
                            return action.carryOut(request, state, deployment, evaluationId)
                                    .thenApply(outcome ->
                                            Writes.reply(outcome.reached(), acted(state, deployment, evaluationId)));
                        }))
                .needs(Rules.of(Rules.Owner.DEPLOYMENT, SUBMIT_JOB, sufficient));
    }

    private ObjectNode acted(ClusterState before, Deployment deployment, String evaluationId) {
        ClusterState after = writes.view();
        JobVersion stable = Job.orEmpty(before.job(deployment.job()), deployment.job())
                .stableBefore(deployment.version().number());
        JobVersion current = after.currentVersion(deployment.job());
        boolean reverted = stable != null
                && current != null
                && current.number() > deployment.version().number()
                && current.spec().equals(stable.spec());
        return writes.evaluated(evaluationId)
                .put(
                        "DeploymentModifyIndex",
                        after.stamp(Table.DEPLOYMENT.row(deployment.id())).modifyIndex())
                .put("RevertedJobVersion", stable != null && reverted ? stable.number() : null);
    }

    private CompletionStage<Outcome> fail(
            Request request, ClusterState state, Deployment deployment, String evaluationId) {
        return writes.submit(
                request,
                new DeploymentCommand.Fail(
                        deployment.job(), deployment.id(), "Deployment marked as failed", evaluationId));
    }

    private CompletionStage<Outcome> pause(
            Request request, ClusterState state, Deployment deployment, String evaluationId) {
        return writes.submit(
                request,
                new DeploymentCommand.Pause(
                        deployment.job(), deployment.id(), request.json().flag("Pause"), evaluationId));
    }

    private CompletionStage<Outcome> promote(
            Request request, ClusterState state, Deployment deployment, String evaluationId) {
        Fields body = request.json();
        List<String> groups = body.flag("All") ? List.of() : body.texts("Groups");
        if (groups.isEmpty() && !body.flag("All")) {
            throw ApiException.badRequest("name the Groups to promote, or set All");
        }
        deployment.groups().forEach((name, rollout) -> {
            long healthy = state.progress(deployment.id(), name).canaries().stream()
                    .map(state::allocation)
                    .filter(canary -> canary != null
                            && canary.isLive()
                            && canary.health() != null
                            && canary.health().healthy())
                    .count();
            boolean chosen = groups.isEmpty() || groups.contains(name);
            if (chosen
                    && deployment.status().isActive()
                    && rollout.awaitsPromotion()
                    && healthy < rollout.desiredCanaries()) {
                throw new ApiException(
                        409,
                        "group \"%s\" has %d of %d healthy canaries"
                                .formatted(name, healthy, rollout.desiredCanaries()));
            }
        });
        return writes.submit(
                request, new DeploymentCommand.Promote(deployment.job(), deployment.id(), groups, evaluationId));
    }

    /** One allocation that is declared unhealthy fails the deployment. */
    private CompletionStage<Outcome> setHealth(
            Request request, ClusterState state, Deployment deployment, String evaluationId) {
        Fields body = request.json();
        Set<String> unhealthy = Set.copyOf(body.texts("UnhealthyAllocationIDs"));
        List<String> ids = Stream.concat(body.texts("HealthyAllocationIDs").stream(), unhealthy.stream())
                .distinct()
                .toList();
        if (ids.isEmpty()) {
            throw ApiException.badRequest("give HealthyAllocationIDs or UnhealthyAllocationIDs");
        }
        if (!deployment.status().isActive()) {
            throw new ApiException(409, "deployment %s has ended".formatted(deployment.id()));
        }
        Instant now = Instant.now();
        List<AllocationCommand.ApplyPlan> verdicts = Amendments.of(
                ids.stream().map(id -> member(state, deployment, id)),
                allocation -> new AllocationEvent.AllocationHealthSet(
                        allocation.id(), new Health(deployment.id(), !unhealthy.contains(allocation.id()), now)));
        Command<?> consequence = unhealthy.isEmpty()
                ? new EvaluationCommand.Evaluate(
                        Evaluation.pending(
                                evaluationId,
                                ApiException.found(state.currentVersion(deployment.job()), "job"),
                                Trigger.DEPLOYMENT_WATCHER),
                        false)
                : new DeploymentCommand.Fail(
                        deployment.job(), deployment.id(), "Failed due to unhealthy allocations", evaluationId);
        return writes.submitAll(request, verdicts).thenCompose(judged -> writes.submit(request, consequence, judged));
    }

    private static Allocation member(ClusterState state, Deployment deployment, String id) {
        Allocation allocation = state.allocation(id);
        if (allocation == null
                || !deployment.id().equals(allocation.assignment().deploymentId())) {
            throw ApiException.badRequest("allocation %s is not part of deployment %s".formatted(id, deployment.id()));
        }
        return allocation;
    }
}
