package muster.scheduler;

import static muster.protocol.spec.SampleJobs.*;
import static muster.scheduler.Simulation.*;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.Claim;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.PortClaim;
import muster.protocol.control.MemoryCluster;
import muster.protocol.deployment.Deployment;
import muster.protocol.deployment.DeploymentStatus;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.Trigger;
import muster.protocol.job.JobVersion;
import muster.protocol.journal.Entry;
import muster.protocol.node.Capacity;
import muster.protocol.node.Node;
import muster.protocol.node.NodeCommand;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.placement.Affinity;
import muster.protocol.spec.policy.UpdateStrategy;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;

/** Throughout, the simulation fails if a node refuses a plan made on the latest state, or if the servers never rest. */
class SchedulerPropertiesTest {
    private static final int TRIES = 60;
    private static final int EVENTS = 40;

    private static void afterEachEvent(long seed, Consumer<Simulation> check) {
        Scenario scenario = new Scenario(seed);
        for (int event = 0; event < EVENTS; event++) {
            scenario.disturb();
            if (event % 3 == 0) {
                scenario.workInPart();
                scenario.disturb();
            }
            scenario.cluster.settle();
            check.accept(scenario.cluster);
        }
    }

    @Property(tries = TRIES, seed = "1", shrinking = ShrinkingMode.OFF)
    void noNodeOrPortIsOvercommitted(@ForAll long seed) {
        afterEachEvent(
                seed,
                cluster -> cluster.view().nodes().entities().values().forEach(node -> {
                    List<Claim> claims = node.allocations().values().stream()
                            .filter(Allocation::isLive)
                            .map(Allocation::claim)
                            .toList();
                    Capacity used = claims.stream().map(Claim::resources).reduce(Capacity.NONE, Capacity::plus);
                    assertThat(node.info().usable().lacking(used)).isNull();
                    assertThat(claims.stream()
                                    .flatMap(claim -> claim.ports().stream())
                                    .map(PortClaim::value))
                            .doesNotHaveDuplicates()
                            .isSubsetOf(80, 81, 83, 84, 85, 86);
                }));
    }

    @Property(tries = TRIES, seed = "2", shrinking = ShrinkingMode.OFF)
    void constraintsHold(@ForAll long seed) {
        afterEachEvent(
                seed,
                cluster -> Scenario.JOBS.stream()
                        .flatMap(job -> cluster.live(job).stream())
                        .forEach(allocation -> {
                            JobSpec spec = cluster.view().versionOf(allocation).spec();
                            Node node = cluster.view().node(allocation.nodeId());
                            assertThat(spec.datacenters())
                                    .containsAnyOf("*", node.info().datacenter());
                            if (spec.constraints().contains(Scenario.NOT_RACK_0)) {
                                assertThat(node.info().meta()).doesNotContainEntry("rack", "r0");
                            }
                            if (spec.constraints().contains(Scenario.DISTINCT_HOSTS)) {
                                assertThat(node.allocations().values())
                                        .filteredOn(other -> other.isLive()
                                                && other.version().equals(allocation.version()))
                                        .hasSize(1);
                            }
                        }));
    }

    @Property(tries = TRIES, seed = "3", shrinking = ShrinkingMode.OFF)
    void evaluatingTwiceChangesNothing(@ForAll long seed) {
        Scenario scenario = new Scenario(seed);
        Simulation cluster = scenario.cluster;
        for (int event = 0; event < EVENTS; event++) {
            scenario.disturb();
            for (Evaluation evaluation : cluster.dueEvaluations()) {
                if (cluster.view().evaluation(evaluation.id()).isOpen()) {
                    cluster.work(evaluation);
                    Plan again = cluster.plan(cluster.evaluationOf(evaluation.job(), evaluation.trigger()));
                    assertThat(again.opening()).isEmpty();
                    assertThat(again.nodes()).as(cluster::story).isEmpty();
                }
            }
            cluster.settle();
        }
    }

    @Property(tries = TRIES, seed = "4", shrinking = ShrinkingMode.OFF)
    void whateverPartOfAPlanIsAppliedEachNameEndsUpHeldOnceOrAccountedFor(@ForAll long seed) {
        afterEachEvent(
                seed,
                cluster -> Stream.of("service", "other-service").forEach(job -> {
                    assertThat(cluster.live(job))
                            .filteredOn(allocation -> !allocation.assignment().canary()
                                    && allocation.clientStatus() != ClientStatus.UNKNOWN)
                            .map(Allocation::name)
                            .doesNotHaveDuplicates();
                    JobVersion version = cluster.view().currentVersion(id(job));
                    if (version == null || version.stopped()) {
                        assertThat(cluster.live(job)).isEmpty();
                    } else if (cluster.open(job).isEmpty() && isRolledOut(cluster, version)) {
                        version.spec()
                                .groups()
                                .forEach(group -> assertThat(cluster.live(job))
                                        .filteredOn(
                                                allocation -> allocation.group().equals(group.name()))
                                        .map(Allocation::index)
                                        .hasSameElementsAs(IntStream.range(0, group.count())
                                                .boxed()
                                                .toList()));
                    }
                }));
    }

    private static boolean isRolledOut(Simulation cluster, JobVersion version) {
        Deployment deployment = cluster.deployment(version.spec().id());
        return deployment == null
                || !deployment.version().equals(version.ref())
                || deployment.status() == DeploymentStatus.SUCCESSFUL;
    }

    @Property(tries = TRIES, seed = "5", shrinking = ShrinkingMode.OFF)
    void collectingGarbageMakesNothingRunAgain(@ForAll long seed) {
        afterEachEvent(seed, cluster -> {
            Function<String, List<Object>> intentions = job -> {
                Plan plan = cluster.plan(cluster.evaluationOf(id(job), Trigger.ALLOC_FAILURE));
                return List.of(plan.opening().size(), plan.nodes().size());
            };
            List<List<Object>> before = Scenario.JOBS.stream().map(intentions).toList();
            Garbage.collect(cluster.view(), cluster.now(), GcPolicy.DEFAULT, true).stream()
                    .filter(command -> !(command instanceof NodeCommand.Remove))
                    .forEach(cluster::must);
            assertThat(Scenario.JOBS.stream().map(intentions)).isEqualTo(before);
        });
    }

    @Property(tries = 30, seed = "6", shrinking = ShrinkingMode.OFF)
    void theSameSeedGivesTheSamePlans(@ForAll long seed) {
        List<List<Entry>> journals = new ArrayList<>();
        for (int run = 0; run < 2; run++) {
            AtomicReference<Simulation> last = new AtomicReference<>();
            afterEachEvent(seed, last::set);
            journals.add(last.get().entries());
        }
        assertThat(journals.get(1)).isEqualTo(journals.get(0));
    }

    @Property(tries = TRIES, seed = "7", edgeCases = EdgeCasesMode.NONE)
    void aRolloutNeverDipsBelowWhatMaxParallelAllows(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 12) int count,
            @ForAll @IntRange(min = 1, max = 4) int maxParallel,
            @ForAll @IntRange(max = 3) int canaries) {
        Scenario scenario = new Scenario(seed);
        Simulation cluster = scenario.cluster;
        JobSpec job = withUpdate(
                withResources(service("web", count), 10, 10),
                update -> update.with(UpdateStrategy::maxParallel, maxParallel)
                        .with(UpdateStrategy::canary, canaries)
                        .with(UpdateStrategy::autoPromote, true));
        cluster.deploy(job);
        cluster.listen(update -> assertThat(cluster.live("web"))
                .filteredOn(allocation -> allocation.health() != null)
                .hasSizeGreaterThanOrEqualTo(count - maxParallel));

        // An affinity draws replacements to another node, so that a stop and its placement can part.
        cluster.register(release(job, "new")
                .with(JobSpec::affinities, List.of(new Affinity("${node.unique.name}", "=", "n1", 100))));
        for (int round = 0; round < count + canaries; round++) {
            scenario.workInPart();
            cluster.settle();
            cluster.live("web").stream()
                    .filter(allocation -> allocation.health() == null)
                    .findFirst()
                    .ifPresent(allocation -> cluster.report(allocation.id(), ClientStatus.RUNNING, true));
            DeploymentReview.of(cluster.view(), cluster.deployment("web").id(), cluster.now(), MemoryCluster.START)
                    .forEach(cluster::must);
        }
        cluster.settle();

        assertThat(cluster.versionsOf("web")).hasSize(count).containsOnly(1);
        assertThat(cluster.deployment("web").status()).isEqualTo(DeploymentStatus.SUCCESSFUL);
    }
}
