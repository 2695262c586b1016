package muster.actors.duty;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import muster.protocol.agent.DeclareWatches;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.catalog.SampleServices;
import muster.protocol.control.MemoryCluster;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeStatus;
import muster.protocol.node.SampleNodes;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.watch.WatchCommand;
import muster.protocol.watch.WatchDefinition;
import muster.protocol.watch.WatchTarget;
import org.junit.jupiter.api.Test;

class DepartedTest {
    private final MemoryCluster cluster = new MemoryCluster();

    @Test
    void aSilentAgentAndItsWatchesLeaveAfterThreeDays() {
        String node = cluster.register(SampleNodes.node("worker"));
        cluster.must(SampleServices.sync("worker", List.of()));
        for (String agent : List.of("worker", "worker:2")) {
            cluster.must(new WatchCommand.Define(
                    DeclareWatches.nameOf(agent, "ab"), new WatchDefinition(new WatchTarget.AllNodes(), null)));
        }
        Subject subject = Subject.affectedBy(
                        Table.CATALOG_CHECK.row(Row.compound("worker", CatalogNode.LIVENESS_CHECK)))
                .get(0);
        assertThat(subject.isActive(cluster.view())).isFalse();

        cluster.must(new NodeCommand.DeclareSilent(node, NodeStatus.DOWN, Duration.ofSeconds(30)));
        assertThat(subject.isActive(cluster.view())).isTrue();
        cluster.advance(Departed.KEPT.minusSeconds(1));
        assertThat(subject.review(new Pass(cluster.view(), cluster.now()), MemoryCluster.START))
                .isEmpty();

        cluster.advance(Duration.ofSeconds(1));
        subject.review(new Pass(cluster.view(), cluster.now()), MemoryCluster.START)
                .forEach(cluster::must);
        assertThat(cluster.view().watches()).containsOnlyKeys("agent:worker:2:ab");
        subject.review(new Pass(cluster.view(), cluster.now()), MemoryCluster.START)
                .forEach(cluster::must);
        assertThat(cluster.view().catalog().nodes()).isEmpty();
    }
}
