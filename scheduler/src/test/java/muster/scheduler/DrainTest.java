package muster.scheduler;

import static muster.protocol.spec.SampleJobs.*;
import static muster.scheduler.Simulation.*;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Stream;
import muster.protocol.entity.Command;
import muster.protocol.node.DrainRecord;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.SampleNodes;
import muster.protocol.view.ClusterState;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;

class DrainTest {
    private final Simulation cluster = Simulation.of("a");

    private static Command<?> drain(String node, Duration deadline, boolean ignoreSystemJobs) {
        return new NodeCommand.StartDrain(nodeId(node), deadline, ignoreSystemJobs, TreePMap.empty());
    }

    private DrainRecord.Status status() {
        return cluster.view().node(nodeId("a")).maintenance().lastDrain().status();
    }

    @Test
    void aServiceMovesOneAtATimeAndSystemJobsGoLast() {
        cluster.deploy(service("web", 2));
        cluster.deploy(system("logs"));
        cluster.register(SampleNodes.node("spare"));

        cluster.perform(drain("a", Duration.ofHours(1), false));
        cluster.finishStopping();
        assertThat(cluster.nodesOf("web")).containsExactly("a", "spare");

        cluster.bringUp("web");
        assertThat(cluster.nodesOf("web")).containsExactly("spare", "spare");
        assertThat(cluster.nodesOf("logs")).contains("a");

        cluster.finishStopping();
        assertThat(cluster.nodesOf("logs")).containsExactly("spare");
        assertThat(status()).isEqualTo(DrainRecord.Status.DRAINING);
        cluster.finishStopping();
        assertThat(status()).isEqualTo(DrainRecord.Status.COMPLETE);
    }

    @Test
    void twoDrainsShareOneAllowance() {
        cluster.register(SampleNodes.node("b"));
        cluster.deploy(service("web", 4));
        cluster.must(drain("a", Duration.ZERO, false));
        cluster.must(drain("b", Duration.ZERO, false));
        ClusterState seenByBoth = cluster.view();

        Stream.of("a", "b")
                .flatMap(node -> new DrainReview(seenByBoth).of(nodeId(node), cluster.now()).stream())
                .forEach(cluster::must);
        cluster.pass(Duration.ofDays(1));

        assertThat(cluster.live("web")).hasSize(3);
    }

    @Test
    void batchWorkRunsUntilTheDeadlineAndIsNotRepeated() {
        cluster.deploy(batch("crunch", 1));
        cluster.deploy(system("logs"));
        cluster.register(SampleNodes.node("spare"));
        cluster.perform(drain("a", Duration.ofSeconds(60), true));

        cluster.pass(Duration.ofSeconds(59));
        assertThat(cluster.nodesOf("crunch")).containsExactly("a");
        cluster.pass(Duration.ofSeconds(1));

        assertThat(cluster.live("crunch")).isEmpty();
        assertThat(cluster.nodesOf("logs")).contains("a");
        assertThat(status()).isEqualTo(DrainRecord.Status.COMPLETE);
    }

    @Test
    void aForcedDrainMovesEverythingAtOnce() {
        cluster.deploy(service("web", 3));
        cluster.register(SampleNodes.node("spare"));

        cluster.perform(drain("a", Duration.ofSeconds(-1), false));

        assertThat(cluster.nodesOf("web")).containsExactly("spare", "spare", "spare");
    }
}
