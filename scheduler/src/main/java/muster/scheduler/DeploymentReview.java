package muster.scheduler;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import muster.protocol.deployment.Deployment;
import muster.protocol.deployment.DeploymentCommand;
import muster.protocol.deployment.DeploymentStatus;
import muster.protocol.deployment.GroupRollout;
import muster.protocol.deployment.RolloutProgress;
import muster.protocol.entity.Command;
import muster.protocol.entity.Ids;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationCommand;
import muster.protocol.evaluation.EvaluationStatus;
import muster.protocol.evaluation.Trigger;
import muster.protocol.job.Job;
import muster.protocol.job.JobVersion;
import muster.protocol.view.ClusterState;
import muster.scheduler.reconcile.Needs;
import muster.scheduler.reconcile.Reconciler;
import muster.scheduler.reconcile.Rollout;
import muster.scheduler.reconcile.Situation;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** Decides what a running deployment does next: fail, be promoted, succeed, or have its next batch placed. */
public final class DeploymentReview {
    private final ClusterState state;
    private final Job job;
    private final JobVersion version;
    private final Deployment deployment;
    private final Instant now;
    private final Instant listeningSince;

    private DeploymentReview(
            ClusterState state,
            Job job,
            JobVersion version,
            Deployment deployment,
            Instant now,
            Instant listeningSince) {
        this.state = state;
        this.job = job;
        this.version = version;
        this.deployment = deployment;
        this.now = now;
        this.listeningSince = listeningSince;
    }

    /**
     * The commands to submit, in order. Usually there are none.
     *
     * @param listeningSince since when reports could arrive. Time before it does not count against a deadline.
     */
    public static List<Command<?>> of(ClusterState state, String deploymentId, Instant now, Instant listeningSince) {
        Deployment deployment = state.deployment(deploymentId);
        if (deployment == null || deployment.status() != DeploymentStatus.RUNNING) {
            return List.of();
        }
        Job job = requireNonNull(state.job(deployment.job()));
        JobVersion current = job.current();
        if (current == null || !current.ref().equals(deployment.version())) {
            return List.of(); // The evaluation of that change cancels it.
        }
        Command<?> next = new DeploymentReview(state, job, current, deployment, now, listeningSince).next();
        return next == null ? List.of() : List.of(next);
    }

    private @Nullable Command<?> next() {
        if (anyGroup((name, group) ->
                group.progressDeadline().isZero() && progress(name).unhealthy() > 0)) {
            return fail("Failed due to unhealthy allocations");
        }
        if (onlyAwaitsHealth() && !anyGroup(this::isOverdue)) {
            return null;
        }
        Needs needs = Reconciler.reconcile(
                new Situation(state, null, now), job.id(), version, new Rollout(job, version, deployment.id()));
        if (anyGroup((name, group) -> !needs.isSettled(name) && isOverdue(name, group))) {
            return fail("Failed due to progress deadline");
        }
        if (hasNewWork(needs)) {
            return job.evaluations().values().stream().anyMatch(Evaluation::isReady)
                    ? null
                    : new EvaluationCommand.Evaluate(
                            Evaluation.pending(evaluationId(), version, Trigger.DEPLOYMENT_WATCHER)
                                    .prioritized(deployment.evaluationPriority()),
                            true);
        }
        if (deployment.awaitsPromotion()) {
            return anyGroup((name, group) -> group.awaitsPromotion() && !(group.autoPromote() && needs.isSettled(name)))
                    ? null
                    : new DeploymentCommand.Promote(job.id(), deployment.id(), List.of(), evaluationId());
        }
        return anyGroup((name, group) -> !needs.isSettled(name))
                ? null
                : new DeploymentCommand.Succeed(job.id(), deployment.id());
    }

    /** Spares a large first rollout, whose every report leads to a review, the look at all of its allocations. */
    private boolean onlyAwaitsHealth() {
        int allocations = state.nodes()
                .byJob()
                .getOrDefault(job.id().key(), TreePMap.empty())
                .size();
        if (deployment.awaitsPromotion()
                || allocations
                        != state.nodes()
                                .versionUsers()
                                .getOrDefault(version.ref().key(), 0)) {
            return false;
        }
        // A job on every node has no fixed total, since nodes come, go and fill up.
        return version.spec().type().runsOnEveryNode()
                ? allocations == state.standing(job.id()).liveAllocations()
                        && anyGroup((name, group) ->
                                progress(name).healthy() < progress(name).placed())
                : anyGroup((name, group) -> progress(name).healthy() < group.desiredTotal());
    }

    /** What a blocked evaluation already waits to place is not new. */
    private boolean hasNewWork(Needs needs) {
        Map<String, Integer> unattended = new HashMap<>();
        needs.requests().forEach(request -> unattended.merge(request.group().name(), 1, Integer::sum));
        job.evaluations().values().stream()
                .filter(evaluation -> evaluation.status() == EvaluationStatus.BLOCKED)
                .forEach(blocked -> blocked.result()
                        .queued()
                        .forEach((group, count) -> unattended.merge(group, -count, Integer::sum)));
        return !needs.steps().isEmpty() || unattended.values().stream().anyMatch(count -> count > 0);
    }

    private boolean isOverdue(String name, GroupRollout group) {
        Instant deadline = deployment.requireProgressBy(group, progress(name));
        return deadline != null && now.isAfter(deadline) && now.isAfter(listeningSince.plus(group.progressDeadline()));
    }

    private boolean anyGroup(BiPredicate<String, GroupRollout> test) {
        return deployment.groups().entrySet().stream().anyMatch(group -> test.test(group.getKey(), group.getValue()));
    }

    private RolloutProgress progress(String group) {
        return state.progress(deployment.id(), group);
    }

    private Command<?> fail(String why) {
        return new DeploymentCommand.Fail(job.id(), deployment.id(), why, evaluationId());
    }

    private String evaluationId() {
        return Ids.derivedFrom(deployment.id() + "/" + state.index());
    }
}
