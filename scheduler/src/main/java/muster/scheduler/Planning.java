package muster.scheduler;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.random.RandomGenerator;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.deployment.Deployment;
import muster.protocol.deployment.DeploymentCommand;
import muster.protocol.deployment.GroupRollout;
import muster.protocol.entity.Command;
import muster.protocol.entity.Ids;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationCommand;
import muster.protocol.evaluation.EvaluationResult;
import muster.protocol.evaluation.EvaluationStatus;
import muster.protocol.evaluation.PlanPreview;
import muster.protocol.evaluation.Trigger;
import muster.protocol.job.Job;
import muster.protocol.job.JobVersion;
import muster.protocol.spec.GroupSpec;
import muster.protocol.view.ClusterState;
import muster.scheduler.place.NodeSteps;
import muster.scheduler.place.Placements;
import muster.scheduler.place.Placer;
import muster.scheduler.reconcile.Needs;
import muster.scheduler.reconcile.Reconciler;
import muster.scheduler.reconcile.Rollout;
import muster.scheduler.reconcile.Situation;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** One evaluation on one state: reconciles, places, and writes up the result. */
final class Planning {
    /** Waits that end this close together share one evaluation. */
    private static final Duration WAIT_WINDOW = Duration.ofSeconds(2);

    private final ClusterState state;
    private final Evaluation evaluation;
    private final @Nullable JobVersion wanted;
    private final RandomGenerator random;
    private final Rollout rollout;
    private final NodeSteps steps = new NodeSteps();
    private final Needs needs;
    private final Placements placements;

    /** @param wanted null if nothing of the job is to run */
    Planning(ClusterState state, Evaluation evaluation, @Nullable JobVersion wanted, Instant now, long seed) {
        this.state = state;
        this.evaluation = evaluation;
        this.wanted = wanted;
        random = randomFor(seed, evaluation, state);
        rollout = new Rollout(state.job(evaluation.job()), wanted, Ids.next(random));
        needs = Reconciler.reconcile(new Situation(state, evaluation, now), evaluation.job(), wanted, rollout);
        needs.steps().forEach(step -> steps.add(step.before().nodeId(), step.event()));
        placements = wanted == null
                ? new Placements(TreePMap.empty(), TreePMap.empty(), List.of())
                : new Placer(state, wanted, needs, evaluation.id(), random, steps).place();
    }

    /** A caller that uses its seed again, on a later state or for another evaluation, must not get the same identifiers. */
    private static RandomGenerator randomFor(long seed, Evaluation evaluation, ClusterState state) {
        UUID mixed = UUID.fromString(Ids.derivedFrom(seed + "/" + evaluation.id() + "/" + state.index()));
        return new SplittableRandom(mixed.getMostSignificantBits() ^ mixed.getLeastSignificantBits());
    }

    SortedMap<String, PlanPreview.GroupChanges> changes() {
        return ChangeCounts.of(groups(), needs, placements);
    }

    private List<GroupSpec> groups() {
        return wanted == null ? List.of() : wanted.spec().groups();
    }

    Placements placements() {
        return placements;
    }

    Plan toPlan() {
        List<Command<?>> opening = opening();
        List<Evaluation> followUps = delayedEvaluations();
        List<AllocationCommand.ApplyPlan> nodes = steps.commands();
        boolean stillBlocked = evaluation.status() == EvaluationStatus.BLOCKED
                && opening.isEmpty()
                && nodes.isEmpty()
                && placements.queued().equals(evaluation.result().queued());
        if (stillBlocked && followUps.isEmpty() && !placements.queued().isEmpty()) {
            return new Plan(opening, nodes, finish(evaluation.result(), List.of()));
        }
        Evaluation blocked = placements.queued().isEmpty() ? null : blockedEvaluation();
        if (blocked != null) {
            followUps.add(blocked);
        }
        EvaluationResult result = new EvaluationResult(
                EvaluationStatus.COMPLETE,
                "",
                state.index(),
                rollout.id(),
                blocked == null ? null : blocked.id(),
                null,
                queuedOfEveryGroup(),
                placements.failures(),
                changes());
        return new Plan(opening, nodes, finish(result, followUps));
    }

    private EvaluationCommand.Finish finish(EvaluationResult result, List<Evaluation> followUps) {
        return new EvaluationCommand.Finish(evaluation.job(), evaluation.id(), result, List.copyOf(followUps));
    }

    private List<Command<?>> opening() {
        SortedMap<String, GroupRollout> starting = rollout.starting();
        if (wanted != null && !starting.isEmpty()) {
            return List.of(new DeploymentCommand.Start(
                    wanted.ref(), requireNonNull(rollout.id()), starting, evaluation.priority()));
        }
        Job job = state.job(evaluation.job());
        Deployment latest = job == null ? null : job.latestDeployment();
        if (latest == null || !latest.status().isActive() || latest.id().equals(rollout.id())) {
            return List.of();
        }
        String why = wanted == null ? "Cancelled because job is stopped" : "Cancelled due to newer version of job";
        return List.of(new DeploymentCommand.Cancel(evaluation.job(), latest.id(), why));
    }

    private List<Evaluation> delayedEvaluations() {
        List<Needs.Wait> latestFirst = needs.waits().stream()
                .sorted(Comparator.comparing(Needs.Wait::trigger)
                        .thenComparing(Needs.Wait::until)
                        .reversed())
                .toList();
        List<Evaluation> delayed = new ArrayList<>();
        Evaluation shared = null;
        Instant sharedFrom = Instant.MAX;
        for (Needs.Wait wait : latestFirst) {
            if (shared == null
                    || shared.trigger() != wait.trigger()
                    || wait.until().isBefore(sharedFrom)) {
                String why = wait.trigger() == Trigger.MAX_DISCONNECT_TIMEOUT
                        ? "created for delayed disconnect timeout"
                        : "created for delayed rescheduling";
                shared = evaluation.followUp(
                        Ids.next(random),
                        wait.trigger(),
                        wait.until(),
                        EvaluationResult.of(EvaluationStatus.PENDING, why, 0));
                sharedFrom = wait.until().minus(WAIT_WINDOW);
                delayed.add(shared);
            }
            Allocation waiting = wait.allocation();
            steps.add(waiting.nodeId(), new AllocationEvent.AllocationFollowUpSet(waiting.id(), shared.id()));
        }
        return delayed;
    }

    /** It carries what is queued, so that a later plan or review can tell whether anything has changed. */
    private Evaluation blockedEvaluation() {
        EvaluationResult waiting = new EvaluationResult(
                EvaluationStatus.BLOCKED,
                "created to place remaining allocations",
                state.index(),
                null,
                null,
                null,
                placements.queued(),
                placements.failures(),
                TreePMap.empty());
        return evaluation.followUp(Ids.next(random), Trigger.QUEUED_ALLOCS, null, waiting);
    }

    private SortedMap<String, Integer> queuedOfEveryGroup() {
        PSortedMap<String, Integer> queued = TreePMap.empty();
        for (GroupSpec group : groups()) {
            queued = queued.plus(group.name(), placements.queued().getOrDefault(group.name(), 0));
        }
        return queued;
    }
}
