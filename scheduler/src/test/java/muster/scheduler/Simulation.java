package muster.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.Transition;
import muster.protocol.control.MemoryCluster;
import muster.protocol.deployment.Deployment;
import muster.protocol.entity.Command;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationCommand;
import muster.protocol.evaluation.EvaluationResult;
import muster.protocol.evaluation.Trigger;
import muster.protocol.job.JobId;
import muster.protocol.journal.Entry;
import muster.protocol.node.Node;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeStatus;
import muster.protocol.node.SampleNodes;
import muster.protocol.row.Table;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.JobType;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.placement.Constraint;
import muster.protocol.view.Attention;

/** A cluster whose leader, workers and clients the test plays, one step at a time. */
class Simulation extends MemoryCluster {
    private static final int MAX_ROUNDS = 100;

    private final long seed;

    Simulation(long seed) {
        this.seed = seed;
    }

    static Simulation of(String... nodeNames) {
        Simulation cluster = new Simulation(1);
        Stream.of(nodeNames).forEach(name -> cluster.register(SampleNodes.node(name)));
        return cluster;
    }

    static JobId id(String job) {
        return new JobId(JobId.DEFAULT_NAMESPACE, job);
    }

    static String nodeId(String name) {
        return SampleNodes.node(name).id();
    }

    static JobSpec release(JobSpec job, String release) {
        return SampleJobs.withEnv(job, "RELEASE", release);
    }

    static Constraint onNode(String name) {
        return new Constraint("${node.unique.name}", "=", name);
    }

    /** Registers the job and lets the servers do all that they can. Returns the evaluation. */
    Evaluation submit(JobSpec job) {
        String evaluationId = register(job);
        settle();
        return view().evaluation(evaluationId);
    }

    /** Submits the job and brings up its allocations until no more come. */
    void deploy(JobSpec job) {
        submit(job);
        bringUpAll(job.id());
    }

    void bringUpAll(String job) {
        for (int round = 0; bringUp(job) > 0; round++) {
            assertThat(round).as("rounds of a rollout").isLessThan(MAX_ROUNDS);
        }
    }

    /** Reports as healthy the live allocations that have no verdict, and says how many there were. */
    int bringUp(String job) {
        List<Allocation> unjudged = live(job).stream()
                .filter(allocation -> allocation.health() == null)
                .filter(allocation -> view().node(allocation.nodeId()).status() == NodeStatus.READY)
                .toList();
        unjudged.forEach(allocation -> report(allocation.id(), ClientStatus.RUNNING, true));
        settle();
        return unjudged.size();
    }

    /** Reports the end of the allocations that were told to stop. */
    void finishStopping() {
        for (Node node : view().nodes().entities().values()) {
            node.allocations().values().stream()
                    .filter(allocation ->
                            !allocation.isLive() && !allocation.clientStatus().isTerminal())
                    .forEach(allocation -> report(allocation.id(), ClientStatus.COMPLETE, null));
        }
        settle();
    }

    void end(Allocation allocation, ClientStatus status) {
        report(allocation.id(), status, status == ClientStatus.FAILED ? Boolean.FALSE : null);
        settle();
    }

    void silence(String nodeId, NodeStatus status) {
        must(new NodeCommand.DeclareSilent(nodeId, status, Duration.ofSeconds(20)));
        settle();
    }

    void pass(Duration time) {
        advance(time);
        settle();
    }

    void perform(Command<?> command) {
        must(command);
        settle();
    }

    void mark(Allocation allocation, Transition transition) {
        perform(new AllocationCommand.ApplyPlan(
                allocation.nodeId(), List.of(new AllocationEvent.AllocationMarked(allocation.id(), transition))));
    }

    void collectAll() {
        for (int round = 0; round < 2; round++) {
            Garbage.collect(view(), now(), GcPolicy.DEFAULT, true).forEach(this::must);
        }
    }

    /** Does the leader's and the workers' part until nothing changes. Fails if that never happens. */
    void settle() {
        long before = -1;
        for (int round = 0; before != view().index(); round++) {
            assertThat(round).as("rounds until the servers rest").isLessThan(MAX_ROUNDS);
            before = view().index();
            view().jobs().attention().forEach(this::attend);
            dueEvaluations().forEach(this::work);
            view().jobs()
                    .deployments()
                    .keySet()
                    .forEach(id -> DeploymentReview.of(view(), id, now(), START).forEach(this::must));
            view().nodes()
                    .entities()
                    .keySet()
                    .forEach(id -> new DrainReview(view()).of(id, now()).forEach(this::must));
            view().jobs()
                    .periodicJobs()
                    .values()
                    .forEach(id -> PeriodicLaunches.due(view(), id, now()).forEach(this::must));
        }
    }

    List<Evaluation> dueEvaluations() {
        return view().jobs().entities().values().stream()
                .flatMap(job -> job.evaluations().values().stream())
                .filter(evaluation -> evaluation.isOpen()
                        && (evaluation.waitUntil() == null
                                || !evaluation.waitUntil().isAfter(now())))
                .sorted(Comparator.comparing(Evaluation::status))
                .toList();
    }

    Plan plan(Evaluation evaluation) {
        return Scheduler.plan(view(), evaluation, now(), seed);
    }

    void work(Evaluation evaluation) {
        if (!view().evaluation(evaluation.id()).isOpen()) {
            return;
        }
        Plan plan = plan(evaluation);
        if (!plan.changesNothing()) {
            plan.opening().forEach(this::must);
            plan.nodes().forEach(this::must);
            must(plan.closing());
        }
    }

    private void attend(String jobKey, Attention attention) {
        JobId job = JobId.fromKey(jobKey);
        must(new EvaluationCommand.Evaluate(evaluationOf(job, attention.trigger()), false));
    }

    Evaluation evaluationOf(JobId job, Trigger trigger) {
        return new Evaluation(newId(), job, JobType.SERVICE, 50, trigger, null, null, null, EvaluationResult.PENDING);
    }

    /** The latest entries, to explain a failure. */
    String story() {
        List<Entry> entries = entries();
        return entries.subList(Math.max(0, entries.size() - 30), entries.size()).stream()
                .map(entry -> entry.entity() + ": " + entry.event().summary())
                .collect(Collectors.joining("\n"));
    }

    /** Oldest first. */
    List<Allocation> all(String job) {
        return view().allocationsOf(id(job)).stream()
                .sorted(Comparator.comparingLong(allocation ->
                        view().stamp(Table.ALLOCATION.row(allocation.id())).createIndex()))
                .toList();
    }

    List<Allocation> live(String job) {
        return all(job).stream().filter(Allocation::isLive).toList();
    }

    Allocation only(String job) {
        assertThat(live(job)).hasSize(1);
        return live(job).get(0);
    }

    Allocation current(Allocation allocation) {
        return view().allocation(allocation.id());
    }

    List<String> nodesOf(String job) {
        return live(job).stream().map(this::nodeOf).sorted().toList();
    }

    String nodeOf(Allocation allocation) {
        return view().node(allocation.nodeId()).info().name();
    }

    List<Integer> versionsOf(String job) {
        return live(job).stream()
                .map(allocation -> allocation.version().number())
                .sorted()
                .toList();
    }

    Deployment deployment(String job) {
        return view().job(id(job)).latestDeployment();
    }

    List<Evaluation> open(String job) {
        return view().job(id(job)).evaluations().values().stream()
                .filter(Evaluation::isOpen)
                .toList();
    }
}
