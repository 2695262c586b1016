package muster.protocol.allocation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import muster.protocol.control.MemoryCluster;
import muster.protocol.entity.Command;
import muster.protocol.entity.Outcome;
import muster.protocol.entity.Refusal;
import muster.protocol.job.JobId;
import muster.protocol.node.Node;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AllocationCommandTest {
    private static final JobId WEB = new JobId("default", "web");

    private final MemoryCluster cluster = new MemoryCluster();
    // Room for two sample allocations.
    private final String node = cluster.register(SampleNodes.node("worker", 4000, 512));

    @BeforeEach
    void registerTheJob() {
        cluster.register(SampleJobs.service("web", 3));
    }

    private AllocationEvent placement(String id) {
        return new AllocationEvent.AllocationPlaced(
                SampleNodes.allocation(id, cluster.view().currentVersion(WEB), node, 0));
    }

    private Outcome apply(AllocationEvent... steps) {
        return cluster.run(new AllocationCommand.ApplyPlan(node, List.of(steps)));
    }

    @Test
    void aPlanThatDoesNotFitIsRefusedWhole() {
        assertThat(apply(placement("a"), placement("b"), placement("c")))
                .isInstanceOfSatisfying(
                        Refusal.class,
                        refusal -> assertThat(refusal.message())
                                .contains("worker", "needs 100 MHz, 256 MB", "0 MB of memory"));

        assertThat(cluster.view().node(node).allocations()).isEmpty();
    }

    @Test
    void aStopMakesRoomForTheStepsAfterItAndARepeatedPlanClaimsNothing() {
        apply(placement("a"), placement("b"));
        AllocationEvent stop = new AllocationEvent.AllocationStopped("a", "replaced", null);

        assertThat(apply(stop, placement("c"))).isInstanceOf(Outcome.Applied.class);
        assertThat(apply(stop, placement("c"))).isInstanceOf(Outcome.Unchanged.class);
        assertThat(cluster.view().node(node).free().memoryMb()).isZero();
    }

    @Test
    void aNodeTakesNoWorkWhileIneligibleAndLosesNoneWhileReady() {
        apply(placement("a"));
        cluster.must(new NodeCommand.SetEligibility(node, false));

        assertThat(apply(placement("b"))).isInstanceOf(Refusal.class);
        assertThat(apply(new AllocationEvent.AllocationLost("a"))).isInstanceOf(Refusal.class);
    }

    @Test
    void aLateReportIsIgnoredAndAnEndedAllocationStaysEnded() {
        apply(placement("a"));
        Command<?> late = SampleNodes.report(cluster.view().allocation("a"), ClientStatus.PENDING, null, cluster.now());
        cluster.report("a", ClientStatus.RUNNING, null);
        assertThat(cluster.run(late)).isInstanceOf(Outcome.Unchanged.class);

        cluster.report("a", ClientStatus.FAILED, null);
        cluster.report("a", ClientStatus.RUNNING, null);

        assertThat(cluster.view().allocation("a").clientStatus()).isEqualTo(ClientStatus.FAILED);
    }

    @Test
    void aNodeCannotBeRegisteredWithAnotherSecret() {
        Outcome outcome = cluster.run(new NodeCommand.Register(SampleNodes.node("worker"), Node.hashOf("guess")));

        assertThat(outcome)
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(Refusal.Code.FORBIDDEN));
    }
}
