package muster.actors.broker;

import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import muster.actors.gateway.Contact;
import muster.actors.gateway.Submitter;
import muster.actors.time.Ticker;
import muster.actors.view.View;
import muster.actors.wire.ToLeader;
import muster.actors.wire.ToServer;
import muster.persistence.Stages;
import muster.protocol.entity.Refusal;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationStatus;
import muster.protocol.job.JobVersion;
import muster.protocol.journal.Origin;
import muster.protocol.journal.Permit;
import muster.protocol.row.Table;
import muster.protocol.spec.GroupSpec;
import muster.protocol.view.ClusterState;
import muster.scheduler.Plan;
import muster.scheduler.Scheduler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Plans the evaluations that the broker delivers to this server, and submits the plans. Only planning takes a thread, so
 * many evaluations can wait on the journal at once and share its commits.
 */
public final class Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    /** Nodes refuse a plan when another took their room first. A fresh plan usually fits. */
    private static final int MOST_ATTEMPTS = 5;

    private static final int NODES_AT_ONCE = 512;

    private final View view;
    private final Submitter submitter;
    private final Contact contact;
    private final Executor planners;
    private final Ticker ticker;
    private final Random random;
    private final PlanBudget budget = new PlanBudget();
    private final Set<Permit> working = ConcurrentHashMap.newKeySet();

    public Worker(View view, Submitter submitter, Contact contact, Executor planners, Ticker ticker, Random random) {
        this.view = view;
        this.submitter = submitter;
        this.contact = contact;
        this.planners = planners;
        this.ticker = ticker;
        this.random = random;
    }

    public List<Long> working() {
        return working.stream().map(Permit::serial).sorted().toList();
    }

    public void take(ToServer.Delivery delivery) {
        Permit permit = delivery.permit();
        // A delivery counts as taken only once the view has caught up, so the broker moves it if this server lags.
        CompletionStage<Optional<Refusal>> done = view.reached(delivery.index())
                .thenCompose(state -> working.add(permit)
                        ? budget.within(sizeOf(state, delivery), () -> attempt(delivery, 1))
                        : CompletableFuture.completedFuture(Optional.empty()));
        Stages.whenDone(
                done,
                refusal -> {
                    refusal.ifPresent(why -> nack(permit, isTransient(why), why.message()));
                    working.remove(permit);
                },
                failure -> {
                    LOG.error("evaluation {} cannot be planned", delivery.evaluationId(), failure);
                    nack(permit, false, failure.toString());
                    working.remove(permit);
                });
    }

    /** How many allocations the job may have. */
    private static long sizeOf(ClusterState state, ToServer.Delivery delivery) {
        Evaluation evaluation = state.evaluation(delivery.evaluationId());
        JobVersion job = evaluation == null ? null : state.currentVersion(evaluation.job());
        if (job == null) {
            return 0;
        }
        return job.spec().type().runsOnEveryNode()
                ? state.nodes().entities().size()
                : job.spec().groups().stream().mapToLong(GroupSpec::count).sum();
    }

    private CompletionStage<Optional<Refusal>> attempt(ToServer.Delivery delivery, int attempt) {
        return CompletableFuture.supplyAsync(() -> planAndSubmit(delivery), planners)
                .thenCompose(Function.identity())
                .thenCompose(refusal -> refusal.filter(Worker::isContention).isPresent() && attempt < MOST_ATTEMPTS
                        ? attempt(delivery, attempt + 1)
                        : CompletableFuture.completedFuture(refusal));
    }

    private CompletionStage<Optional<Refusal>> planAndSubmit(ToServer.Delivery delivery) {
        ClusterState state = view.state();
        Evaluation evaluation = state.evaluation(delivery.evaluationId());
        if (evaluation == null || !evaluation.isOpen()) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
        Plan plan = Scheduler.plan(state, evaluation, ticker.wall(), random.nextLong());
        if (evaluation.status() == EvaluationStatus.BLOCKED && plan.changesNothing()) {
            contact.tell(new ToLeader.StillBlocked(contact.self(), delivery.permit(), state.index()));
            return CompletableFuture.completedFuture(Optional.empty());
        }
        long cause = state.stamp(Table.EVALUATION.row(evaluation.id())).createIndex();
        Origin origin = new Origin("scheduler", cause, delivery.permit());
        CompletionStage<Optional<Refusal>> opened = submitter.submitInOrder(plan.opening(), origin);
        CompletionStage<Optional<Refusal>> placed =
                unlessRefused(opened, () -> submitter.submitByEntity(plan.nodes(), origin, NODES_AT_ONCE));
        return unlessRefused(placed, () -> submitter.submitInOrder(List.of(plan.closing()), origin));
    }

    private static CompletionStage<Optional<Refusal>> unlessRefused(
            CompletionStage<Optional<Refusal>> first, Supplier<CompletionStage<Optional<Refusal>>> next) {
        return first.thenCompose(
                refusal -> refusal.isPresent() ? CompletableFuture.completedFuture(refusal) : next.get());
    }

    private static boolean isContention(Refusal refusal) {
        return switch (refusal.code()) {
            case NO_CAPACITY, CONFLICT, NOT_FOUND -> true;
            default -> false;
        };
    }

    private static boolean isTransient(Refusal refusal) {
        return refusal.code() != Refusal.Code.INVALID && refusal.code() != Refusal.Code.TOO_LARGE;
    }

    private void nack(Permit permit, boolean transientFault, String problem) {
        contact.tell(new ToLeader.Nack(contact.self(), permit, transientFault, problem));
    }
}
