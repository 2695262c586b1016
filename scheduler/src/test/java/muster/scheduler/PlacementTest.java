package muster.scheduler;

import static muster.protocol.spec.SampleJobs.*;
import static muster.scheduler.Simulation.*;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import muster.protocol.allocation.Allocation;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.PlacementMetrics;
import muster.protocol.job.JobCommand;
import muster.protocol.node.Capacity;
import muster.protocol.node.SampleNodes;
import muster.protocol.settings.SchedulerSettings;
import muster.protocol.settings.SettingsCommand;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.network.Network;
import muster.protocol.spec.network.Port;
import muster.protocol.spec.placement.Affinity;
import muster.protocol.spec.placement.Constraint;
import muster.protocol.spec.placement.EphemeralDisk;
import muster.protocol.spec.placement.Resources;
import muster.protocol.spec.placement.Spread;
import muster.protocol.spec.placement.VolumeRequest;
import muster.protocol.spec.task.Lifecycle;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.pcollections.TreePMap;

class PlacementTest {
    private static final Constraint DISTINCT_HOSTS = new Constraint("", "distinct_hosts", "true");

    private final Simulation cluster = Simulation.of();

    @BeforeEach
    void registerNodes() {
        cluster.register(
                new Machine("a").in("east-1").ofClass("web").meta("rack", "r1").info());
        cluster.register(
                new Machine("b").in("east-2").ofClass("web").meta("rack", "r1").info());
        cluster.register(
                new Machine("c").in("west-1").ofClass("db").meta("rack", "r2").info());
        cluster.register(new Machine("edge")
                .inPool("edge")
                .reserving(1000, 2048)
                .ports(100, 103, 101, 7000)
                .info());
    }

    private PlacementMetrics failureOf(JobSpec job) {
        return cluster.submit(job).result().failures().get(GROUP);
    }

    private List<String> nodesFor(JobSpec job) {
        cluster.submit(job);
        return cluster.nodesOf(job.id());
    }

    private static JobSpec onEdge(JobSpec job) {
        return job.with(JobSpec::nodePool, "edge");
    }

    @Test
    void copiesGetNamesInOrderAndKeepApart() {
        assertThat(nodesFor(service("web", 3))).containsExactly("a", "b", "c");
        assertThat(cluster.live("web"))
                .map(Allocation::name)
                .containsExactlyInAnyOrder("web.app[0]", "web.app[1]", "web.app[2]");
    }

    @Test
    void aFailureSaysWhatRuledOutEachNode() {
        JobSpec picky =
                withResources(withConstraints(batch("picky", 2), new Constraint("${meta.rack}", "=", "r1")), 9000, 10);

        assertThat(failureOf(picky))
                .isEqualTo(new PlacementMetrics(
                        3,
                        3,
                        TreePMap.from(Map.of("east-1", 1, "east-2", 1, "west-1", 1)),
                        1,
                        TreePMap.singleton("db", 1),
                        TreePMap.singleton("${meta.rack} = r1", 1),
                        2,
                        TreePMap.singleton("web", 2),
                        TreePMap.singleton("cpu", 2),
                        1,
                        List.of()));
    }

    @Test
    void aDriverThatNoNodeHasIsTheReason() {
        JobSpec job = editTask(service("vm", 1), task -> task.with(TaskSpec::driver, "qemu"));
        assertThat(failureOf(job).constraintFiltered()).isEqualTo(Map.of("missing drivers", 3));
    }

    @Test
    void aNetworkModeOrAVolumeThatNoNodeHasIsTheReason() {
        Network bridge = new Network("bridge", "", "", "", null, List.of(), List.of(), "", 0, null);
        VolumeRequest volume = new VolumeRequest("data", "host", "db", false, false, "", "", null, false);
        JobSpec bridged = editGroup(service("web", 1), group -> group.with(GroupSpec::networks, List.of(bridge)));
        JobSpec stored = editGroup(
                service("db", 1), group -> group.with(GroupSpec::volumes, TreePMap.singleton("data", volume)));

        assertThat(failureOf(bridged).constraintFiltered()).containsOnlyKeys("missing network");
        assertThat(failureOf(stored).constraintFiltered()).containsOnlyKeys("missing compatible host volumes");
    }

    @Test
    void aHostNetworkThatNoNodeHasIsTheReason() {
        JobSpec job = withPorts(service("inner", 1), port("http", 0).with(Port::hostNetwork, "private"));
        assertThat(failureOf(job).constraintFiltered())
                .containsOnlyKeys("missing host network \"private\" for port \"http\"");
    }

    @Test
    void constraintsOfJobGroupAndTaskAllHold() {
        JobSpec job = withConstraints(service("fussy", 2), new Constraint("${attr.kernel.name}", "=", "linux"));
        job = editGroup(
                job, group -> group.with(GroupSpec::constraints, List.of(new Constraint("${node.class}", "=", "web"))));
        job = editTask(
                job,
                task -> task.with(TaskSpec::constraints, List.of(new Constraint("${node.unique.name}", "!=", "a"))));

        assertThat(nodesFor(job)).containsExactly("b", "b");
    }

    @Test
    void datacentersAndPoolsLimitTheNodes() {
        assertThat(nodesFor(system("eastern").with(JobSpec::datacenters, List.of("east-*"))))
                .containsExactly("a", "b");
        assertThat(nodesFor(onEdge(system("far")))).containsExactly("edge");
        assertThat(nodesFor(system("everywhere").with(JobSpec::nodePool, "all")))
                .hasSize(4);
        assertThat(failureOf(batch("nowhere", 1).with(JobSpec::nodePool, "lab")).nodesEvaluated())
                .isZero();
    }

    @Test
    void whatDoesNotFitWaitsWithoutWritingUntilThereIsRoom() {
        cluster.submit(withResources(service("hog", 3), 100, 6000));
        Evaluation first = cluster.submit(withResources(batch("patient", 1), 100, 6000));
        Evaluation blocked = cluster.view().evaluation(first.result().blocked());
        assertThat(first.result().queued()).isEqualTo(Map.of(GROUP, 1));
        assertThat(cluster.plan(blocked).changesNothing()).isTrue();

        cluster.perform(new JobCommand.Stop(id("hog"), false, cluster.newId()));

        assertThat(cluster.live("patient")).hasSize(1);
        assertThat(cluster.open("patient")).isEmpty();
    }

    @Test
    void reservedResourcesAreKeptFromJobs() {
        assertThat(failureOf(onEdge(withResources(batch("cpu", 1), 3001, 10))).dimensionExhausted())
                .containsOnlyKeys("cpu");
        assertThat(failureOf(onEdge(withResources(batch("memory", 1), 10, 6145)))
                        .dimensionExhausted())
                .containsOnlyKeys("memory");
        JobSpec bulky = editGroup(
                batch("disk", 1),
                group -> group.with(GroupSpec::ephemeralDisk, new EphemeralDisk(false, false, 100_001)));
        assertThat(failureOf(onEdge(bulky)).dimensionExhausted()).containsOnlyKeys("disk");
        assertThat(failureOf(onEdge(withPorts(batch("port", 1), port("main", 7000))))
                        .dimensionExhausted())
                .containsOnlyKeys("network: reserved port collision main=7000");
        assertThat(nodesFor(onEdge(withResources(batch("exact", 1), 3000, 6144))))
                .containsExactly("edge");
    }

    @Test
    void aStaticPortIsGivenOncePerNode() {
        assertThat(nodesFor(withPorts(service("holder", 4), port("main", 8080))))
                .containsExactly("a", "b", "c");
    }

    @Test
    void dynamicPortsAvoidReservedAndStaticOnesUntilNoneIsLeft() {
        cluster.submit(onEdge(withPorts(service("both", 1), port("any", 0), port("fixed", 100))));
        PlacementMetrics failure = failureOf(onEdge(withPorts(service("rest", 2), port("any", 0))));

        assertThat(cluster.view().node(nodeId("edge")).occupancy().ports()).containsOnlyKeys(100, 102, 103);
        assertThat(failure.dimensionExhausted()).containsOnlyKeys("network: dynamic port selection failed");
    }

    @Test
    void tasksThatNeverRunTogetherShareTheirClaim() {
        TaskSpec main = task(service("phased", 1));
        BiFunction<Lifecycle, Integer, TaskSpec> extra = (lifecycle, memory) -> main.with(TaskSpec::name, "t" + memory)
                .with(TaskSpec::lifecycle, lifecycle)
                .with(TaskSpec::resources, main.resources().with(Resources::memoryMb, memory));
        cluster.submit(editGroup(
                service("phased", 1),
                group -> group.with(
                        GroupSpec::tasks,
                        List.of(
                                main,
                                extra.apply(new Lifecycle(Lifecycle.Hook.PRESTART, false), 500),
                                extra.apply(new Lifecycle(Lifecycle.Hook.PRESTART, true), 20),
                                extra.apply(new Lifecycle(Lifecycle.Hook.POSTSTOP, false), 400)))));

        assertThat(cluster.only("phased").claim().resources()).isEqualTo(new Capacity(200, 520, 300));
    }

    @Test
    void wholeCoresTakeTheirShareOfTheNode() {
        cluster.submit(editTask(
                service("pinned", 1),
                task -> task.edit(
                        TaskSpec::resources, all -> all.with(Resources::cpu, 0).with(Resources::cores, 3))));
        assertThat(cluster.only("pinned").claim().resources().cpuMhz()).isEqualTo(3000);
    }

    @Test
    void distinctHostsOnAJobKeepsItsGroupsApart() {
        Evaluation evaluation =
                cluster.submit(withConstraints(plusGroup(service("loners", 2), "other", 2), DISTINCT_HOSTS));

        assertThat(cluster.nodesOf("loners")).containsExactly("a", "b", "c");
        assertThat(evaluation.result().failures().get("other").constraintFiltered())
                .isEqualTo(Map.of("distinct_hosts", 3));
    }

    @Test
    void distinctPropertyLimitsEachValue() {
        List<String> nodes = nodesFor(
                withConstraints(service("racked", 5), new Constraint("${meta.rack}", "distinct_property", "2")));
        assertThat(nodes).hasSize(4).filteredOn("c"::equals).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"${node.unique.name}, a, 100, a", "${node.unique.name}, b, 100, b", "${node.class}, web, -100, c"})
    void affinityAttractsOrRepels(String attribute, String value, int weight, String expected) {
        JobSpec job =
                service("fond", 1).with(JobSpec::affinities, List.of(new Affinity(attribute, "=", value, weight)));
        assertThat(nodesFor(job)).containsExactly(expected);
    }

    @Test
    void spreadEvensOutOverAnAttribute() {
        JobSpec job = service("even", 10).with(JobSpec::spreads, List.of(new Spread("${meta.rack}", 100, List.of())));
        assertThat(nodesFor(job)).filteredOn("c"::equals).hasSize(5);
    }

    @Test
    void spreadFollowsTargetsAndGivesTheRestToOtherValues() {
        List<Spread.Target> targets = List.of(new Spread.Target("east-1", 10), new Spread.Target("west-1", 70));
        JobSpec job =
                service("skewed", 10).with(JobSpec::spreads, List.of(new Spread("${node.datacenter}", 100, targets)));
        assertThat(String.join("", nodesFor(job))).isEqualTo("abbccccccc");
    }

    @ParameterizedTest
    @CsvSource({"BINPACK, a", "SPREAD, b"})
    void theAlgorithmPicksTheFullerOrTheEmptierNode(SchedulerSettings.Algorithm algorithm, String expected) {
        cluster.submit(withResources(withConstraints(service("ballast", 1), onNode("a")), 2000, 4000));
        SchedulerSettings settings =
                new SchedulerSettings(algorithm, SchedulerSettings.DEFAULT.preemption(), false, false, false);
        cluster.must(new SettingsCommand.ConfigureScheduler(settings, null));

        assertThat(nodesFor(service("small", 1).with(JobSpec::datacenters, List.of("east-*"))))
                .containsExactly(expected);
    }

    @Test
    void aLargeClusterIsSampledYetItsOneSuitableNodeIsFound() {
        IntStream.range(0, 200).forEach(n -> cluster.register(SampleNodes.node("n" + n)));

        cluster.submit(service("any", 1));

        assertThat(cluster.only("any").placement().metrics().nodesEvaluated()).isEqualTo(12);
        assertThat(nodesFor(withConstraints(service("one", 2), onNode("n77")))).containsExactly("n77", "n77");
    }

    @Test
    void aNodesStepsAreSplitIntoBoundedCommands() {
        String evaluationId = cluster.register(withResources(withConstraints(batch("many", 300), onNode("a")), 1, 1));
        assertThat(cluster.plan(cluster.view().evaluation(evaluationId)).nodes())
                .map(part -> part.steps().size())
                .containsExactly(200, 100);
    }

    @Test
    void memoryMaxCountsOnlyForWhatIsPlacedWhileMemoryIsOversubscribed() {
        Simulation oneNode = Simulation.of("a");
        JobSpec before = SampleJobs.editTask(
                SampleJobs.service("before", 1),
                task -> task.with(TaskSpec::resources, task.resources().with(Resources::memoryMaxMb, 100_000)));
        oneNode.submit(before);
        SchedulerSettings usual = SchedulerSettings.DEFAULT;
        oneNode.perform(new SettingsCommand.ConfigureScheduler(
                new SchedulerSettings(usual.algorithm(), usual.preemption(), true, false, false), null));
        oneNode.submit(before.withIdentity("after", "after"));

        Resources asked = SampleJobs.task(before).resources();
        assertThat(oneNode.only("before").claim().memoryMaxMb(asked)).isZero();
        assertThat(oneNode.only("after").claim().memoryMaxMb(asked)).isEqualTo(100_000);
    }
}
