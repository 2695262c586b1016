package muster.actors.duty;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.catalog.SampleServices;
import muster.protocol.control.MemoryCluster;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeStatus;
import muster.protocol.node.SampleNodes;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import org.junit.jupiter.api.Test;

class DepartedTest {
    private final MemoryCluster cluster = new MemoryCluster();

    @Test
    void aSilentAgentLeavesTheCatalogAfterThreeDays() {
        String node = cluster.register(SampleNodes.node("worker"));
        cluster.must(SampleServices.sync("worker", List.of()));
        Subject subject = Subject.affectedBy(
                        Table.CATALOG_CHECK.row(Row.compound("worker", CatalogNode.LIVENESS_CHECK)))
                .get(0);
        assertThat(subject.isActive(cluster.view())).isFalse();

        cluster.must(new NodeCommand.DeclareSilent(node, NodeStatus.DOWN, Duration.ofSeconds(30)));
        assertThat(subject.isActive(cluster.view())).isTrue();
        cluster.advance(Departed.KEPT.minusSeconds(1));
        assertThat(subject.review(cluster.view(), cluster.now(), MemoryCluster.START))
                .isEmpty();

        cluster.advance(Duration.ofSeconds(1));
        subject.review(cluster.view(), cluster.now(), MemoryCluster.START).forEach(cluster::must);
        assertThat(cluster.view().catalog().nodes()).isEmpty();
    }
}
