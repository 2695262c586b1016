package muster.scheduler;

import static muster.protocol.spec.SampleJobs.*;
import static muster.scheduler.Simulation.*;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.deployment.DeploymentCommand;
import muster.protocol.deployment.DeploymentStatus;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationResult;
import muster.protocol.job.JobCommand;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeStatus;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.policy.UpdateStrategy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EveryNodeTest {
    private static final String JOB = "agent";

    private final Simulation cluster = Simulation.of("a", "b", "c");

    @Test
    void aSystemJobCoversEveryEligibleNodeNowAndLater() {
        cluster.must(new NodeCommand.SetEligibility(nodeId("b"), false));
        cluster.deploy(system(JOB));
        assertThat(cluster.nodesOf(JOB)).containsExactly("a", "c");
        assertThat(cluster.deployment(JOB).status()).isEqualTo(DeploymentStatus.SUCCESSFUL);

        cluster.must(new NodeCommand.SetEligibility(nodeId("a"), false));
        cluster.perform(new NodeCommand.SetEligibility(nodeId("b"), true));

        assertThat(cluster.nodesOf(JOB)).containsExactly("a", "b", "c");
    }

    @Test
    void itLeavesANodeThatNoLongerSuitsAndReturnsToOneThatWasDown() {
        cluster.deploy(system(JOB).with(JobSpec::datacenters, List.of("dc1")));

        cluster.register(new Machine("a").in("elsewhere").info());
        cluster.silence(nodeId("b"), NodeStatus.DOWN);
        assertThat(cluster.nodesOf(JOB)).containsExactly("c");

        cluster.register(SampleNodes.node("b"));
        cluster.settle();
        assertThat(cluster.nodesOf(JOB)).containsExactly("b", "c");
    }

    @Test
    void aFullNodeIsWaitedForButHoldsUpNoDeployment() {
        cluster.deploy(withResources(withConstraints(service("hog", 1), onNode("a")), 4000, 100));
        Evaluation evaluation = cluster.submit(system(JOB));
        cluster.bringUp(JOB);
        assertThat(evaluation.result().failures().get(GROUP).dimensionExhausted())
                .isEqualTo(Map.of("cpu", 1));
        assertThat(cluster.deployment(JOB).status()).isEqualTo(DeploymentStatus.SUCCESSFUL);

        cluster.perform(new JobCommand.Stop(id("hog"), false, cluster.newId()));

        assertThat(cluster.live(JOB)).hasSize(3);
    }

    @Test
    void aNodeThatGoesDownHoldsUpNoDeployment() {
        cluster.submit(system(JOB));
        cluster.silence(nodeId("a"), NodeStatus.DOWN);

        cluster.bringUp(JOB);

        assertThat(cluster.deployment(JOB).status()).isEqualTo(DeploymentStatus.SUCCESSFUL);
    }

    @Test
    void aJobThatNoNodeSuitsSaysWhyAndQueuesNothing() {
        EvaluationResult result =
                cluster.submit(withConstraints(system(JOB), onNode("z"))).result();

        assertThat(result.failures().get(GROUP).nodesFiltered()).isEqualTo(3);
        assertThat(result.blocked()).isNull();
    }

    @Test
    void anUpdateGoesNodeByNode() {
        cluster.deploy(system(JOB));

        cluster.submit(release(system(JOB), "new"));
        assertThat(cluster.versionsOf(JOB)).containsExactly(0, 0, 1);
        cluster.bringUpAll(JOB);

        assertThat(cluster.versionsOf(JOB)).containsExactly(1, 1, 1);
        assertThat(cluster.deployment(JOB).status()).isEqualTo(DeploymentStatus.SUCCESSFUL);
    }

    @Test
    void aJobThatNoNodeSuitsHasADeploymentThatSucceeds() {
        Evaluation evaluation = cluster.submit(SampleJobs.withConstraints(system(JOB), Simulation.onNode("none")));

        assertThat(evaluation.result().failures()).containsKey(SampleJobs.GROUP);
        assertThat(cluster.deployment(JOB).status()).isEqualTo(DeploymentStatus.SUCCESSFUL);
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "3, 2"})
    void canariesAreAPercentageOfTheNodesUpToMaxParallel(int maxParallel, int canaries) {
        cluster.deploy(system(JOB));
        cluster.deploy(withUpdate(
                release(system(JOB), "new"),
                update -> update.with(UpdateStrategy::canary, 50).with(UpdateStrategy::maxParallel, maxParallel)));
        assertThat(cluster.versionsOf(JOB))
                .hasSize(3)
                .filteredOn(version -> version == 1)
                .hasSize(canaries);

        cluster.perform(
                new DeploymentCommand.Promote(id(JOB), cluster.deployment(JOB).id(), List.of(), cluster.newId()));
        cluster.bringUpAll(JOB);

        assertThat(cluster.versionsOf(JOB)).containsExactly(1, 1, 1);
    }

    @Test
    void aFailedAllocationIsReplacedWhenTheJobIsRunAgain() {
        cluster.deploy(system(JOB));
        cluster.end(cluster.live(JOB).get(0), ClientStatus.FAILED);
        assertThat(cluster.live(JOB)).hasSize(2);

        cluster.submit(system(JOB));

        assertThat(cluster.live(JOB)).hasSize(3);
    }

    @Test
    void aSysbatchJobRunsOncePerNode() {
        cluster.submit(sysbatch(JOB));
        cluster.live(JOB).forEach(allocation -> cluster.end(allocation, ClientStatus.COMPLETE));

        cluster.register(SampleNodes.node("d"));
        cluster.submit(sysbatch(JOB));

        assertThat(cluster.nodesOf(JOB)).containsExactly("d");
    }
}
