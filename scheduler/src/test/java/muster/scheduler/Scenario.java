package muster.scheduler;

import static muster.protocol.spec.SampleJobs.*;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.Transition;
import muster.protocol.deployment.Deployment;
import muster.protocol.deployment.DeploymentCommand;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.job.JobCommand;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeStatus;
import muster.protocol.settings.SchedulerSettings;
import muster.protocol.settings.SettingsCommand;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.placement.Constraint;
import muster.protocol.spec.placement.Spread;
import muster.protocol.spec.policy.Disconnect;
import muster.protocol.spec.policy.UpdateStrategy;
import org.pcollections.TreePMap;

/** A generated cluster, and the random things that happen to it. The seed reproduces all of it. */
final class Scenario {
    static final List<String> JOBS = List.of("service", "other-service", "batch", "system", "sysbatch");
    static final Constraint NOT_RACK_0 = new Constraint("${meta.rack}", "!=", "r0");
    static final Constraint DISTINCT_HOSTS = new Constraint("", "distinct_hosts", "true");

    final Simulation cluster;
    private final Random random;

    Scenario(long seed) {
        random = new Random(seed);
        cluster = new Simulation(seed);
        for (int n = 2 + random.nextInt(6); n > 0; n--) {
            cluster.register(new Machine("n" + n, 1000 + random.nextInt(3000), 1000 + random.nextInt(4000))
                    .in("dc" + random.nextInt(2))
                    .meta("rack", "r" + random.nextInt(3))
                    .reserving(random.nextInt(200), random.nextInt(200))
                    .ports(80, 86, 82)
                    .info());
        }
        SchedulerSettings.Preemption preemption =
                new SchedulerSettings.Preemption(random.nextBoolean(), random.nextBoolean(), true, false);
        cluster.must(new SettingsCommand.ConfigureScheduler(
                new SchedulerSettings(
                        pick(List.of(SchedulerSettings.Algorithm.values())), preemption, false, false, false),
                null));
    }

    /** One thing happens, and no server has reacted yet. */
    void disturb() {
        String node = pick(List.copyOf(cluster.view().nodes().entities().keySet()));
        String job = pick(JOBS);
        switch (random.nextInt(16)) {
            case 0, 1, 2, 3, 4 -> cluster.register(job(job));
            case 5 -> cluster.run(new JobCommand.Stop(Simulation.id(job), random.nextBoolean(), cluster.newId()));
            case 6 ->
                cluster.run(new NodeCommand.DeclareSilent(
                        node, pick(List.of(NodeStatus.DOWN, NodeStatus.DISCONNECTED)), Duration.ofSeconds(20)));
            case 7 -> heal(node);
            case 8 ->
                cluster.run(new NodeCommand.StartDrain(
                        node, Duration.ofMinutes(2), random.nextBoolean(), TreePMap.empty()));
            case 9 -> cluster.advance(Duration.ofSeconds(random.nextInt(400)));
            case 10 -> steerDeployment(job);
            case 11 ->
                reachable(job).stream()
                        .limit(1)
                        .forEach(allocation -> cluster.run(new AllocationCommand.ApplyPlan(
                                allocation.nodeId(),
                                List.of(new AllocationEvent.AllocationMarked(allocation.id(), Transition.REPLACE)))));
            default -> JOBS.forEach(this::reportOn);
        }
    }

    /** Workers apply a random part of each plan, and die. */
    void workInPart() {
        for (Evaluation evaluation : cluster.dueEvaluations()) {
            Plan plan = cluster.plan(evaluation);
            plan.opening().forEach(cluster::must);
            plan.nodes().stream().filter(part -> random.nextBoolean()).forEach(cluster::must);
        }
    }

    void heal(String nodeId) {
        cluster.register(cluster.view().node(nodeId).info());
        cluster.run(new NodeCommand.EndDrain(nodeId, false, true, TreePMap.empty()));
        cluster.view().node(nodeId).allocations().values().stream()
                .filter(allocation -> allocation.clientStatus() == ClientStatus.UNKNOWN)
                .forEach(allocation -> cluster.report(allocation.id(), ClientStatus.RUNNING, null));
    }

    private void steerDeployment(String job) {
        Deployment deployment = cluster.view().job(Simulation.id(job)) == null ? null : cluster.deployment(job);
        if (deployment != null) {
            cluster.run(pick(List.of(
                    new DeploymentCommand.Promote(deployment.job(), deployment.id(), List.of(), cluster.newId()),
                    new DeploymentCommand.Pause(
                            deployment.job(), deployment.id(), random.nextBoolean(), cluster.newId()),
                    new DeploymentCommand.Fail(deployment.job(), deployment.id(), "by hand", cluster.newId()))));
        }
    }

    private void reportOn(String job) {
        for (Allocation allocation : reachable(job)) {
            int luck = random.nextInt(10);
            if (!allocation.isLive() || (luck < 3 && job.endsWith("batch"))) {
                cluster.report(allocation.id(), ClientStatus.COMPLETE, null);
            } else if (luck < 9) {
                cluster.report(allocation.id(), ClientStatus.RUNNING, true);
            } else {
                cluster.report(allocation.id(), ClientStatus.FAILED, false);
            }
        }
    }

    private List<Allocation> reachable(String job) {
        return cluster.all(job).stream()
                .filter(allocation -> !allocation.clientStatus().isTerminal())
                .filter(allocation -> cluster.view().node(allocation.nodeId()).status() == NodeStatus.READY)
                .toList();
    }

    private JobSpec job(String id) {
        int count = random.nextInt(6);
        JobSpec job = switch (id) {
            case "batch" -> batch(id, count);
            case "system" -> system(id);
            case "sysbatch" -> sysbatch(id);
            default -> service(id, count);
        };
        job = withResources(job, pick(List.of(100, 700)), pick(List.of(200, 200, 900)))
                .with(JobSpec::priority, pick(List.of(20, 50, 80)))
                .with(JobSpec::datacenters, List.of(pick(List.of("*", "*", "dc0"))))
                .with(
                        JobSpec::constraints,
                        pick(List.of(List.of(), List.of(), List.of(NOT_RACK_0), List.of(DISTINCT_HOSTS))))
                .with(JobSpec::spreads, pick(List.of(List.of(), List.of(new Spread("${meta.rack}", 50, List.of())))));
        job = pick(
                List.of(job, job, withPorts(job, port("fixed", 80)), withPorts(job, port("one", 0), port("two", 0))));
        if (!job.type().runsToCompletion()) {
            job = withUpdate(
                    job,
                    update -> update.with(UpdateStrategy::maxParallel, random.nextInt(4))
                            .with(UpdateStrategy::canary, pick(List.of(0, 0, 1, 2)))
                            .with(UpdateStrategy::autoPromote, random.nextBoolean())
                            .with(UpdateStrategy::autoRevert, random.nextBoolean()));
        }
        if (random.nextInt(4) == 0) {
            Disconnect.Reconcile reconcile = pick(List.of(Disconnect.Reconcile.values()));
            Disconnect disconnect = new Disconnect(Duration.ofMinutes(5), random.nextBoolean(), reconcile, null);
            job = editGroup(job, group -> group.with(GroupSpec::disconnect, disconnect));
        }
        return random.nextInt(4) == 0 ? plusGroup(job, "second", 1) : job;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
