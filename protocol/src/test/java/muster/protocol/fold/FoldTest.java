package muster.protocol.fold;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.control.MemoryCluster;
import muster.protocol.entity.Outcome;
import muster.protocol.evaluation.EvaluationCommand;
import muster.protocol.evaluation.EvaluationResult;
import muster.protocol.evaluation.EvaluationStatus;
import muster.protocol.evaluation.Trigger;
import muster.protocol.job.JobCommand;
import muster.protocol.job.JobId;
import muster.protocol.journal.Entry;
import muster.protocol.kv.KvCommand;
import muster.protocol.kv.KvOperation;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeStatus;
import muster.protocol.node.SampleNodes;
import muster.protocol.row.Table;
import muster.protocol.schema.Bytes;
import muster.protocol.spec.SampleJobs;
import muster.protocol.view.Attention;
import muster.protocol.view.ClusterState;
import muster.protocol.view.GroupSummary;
import muster.protocol.view.JobStanding;
import muster.protocol.view.JobStatus;
import org.junit.jupiter.api.Test;

class FoldTest {
    private static final JobId WEB = new JobId("default", "web");

    private final MemoryCluster cluster = new MemoryCluster();
    private final String node = cluster.register(SampleNodes.node("worker"));
    private final String evaluation = cluster.register(SampleJobs.service("web", 2));

    private JobStanding standing() {
        return cluster.view().standing(WEB);
    }

    private void finish(String id, long snapshotIndex) {
        EvaluationResult complete = EvaluationResult.of(EvaluationStatus.COMPLETE, "", snapshotIndex);
        cluster.must(new EvaluationCommand.Finish(WEB, id, complete, List.of()));
    }

    @Test
    void statusAndSummaryFollowTheAllocationsAndOutlastTheirCollection() {
        assertThat(standing().status()).isEqualTo(JobStatus.PENDING);
        String id = cluster.place(WEB, node, 0).id();
        finish(evaluation, cluster.view().index());
        cluster.report(id, ClientStatus.RUNNING, null);
        assertThat(standing().status()).isEqualTo(JobStatus.RUNNING);
        assertThat(standing().group("app")).isEqualTo(new GroupSummary(0, 0, 1, 0, 0, 0, 0));

        cluster.report(id, ClientStatus.FAILED, null);
        cluster.must(new AllocationCommand.Collect(node, List.of(id)));

        assertThat(standing().status()).isEqualTo(JobStatus.DEAD);
        assertThat(standing().group("app")).isEqualTo(new GroupSummary(0, 0, 0, 0, 1, 0, 0));
    }

    @Test
    void aVersionStaysForAsLongAsAnAllocationNamesIt() {
        Allocation allocation = cluster.place(WEB, node, 0);
        cluster.must(new JobCommand.Stop(WEB, true, cluster.newId()));
        assertThat(cluster.view().versionOf(allocation).spec().id()).isEqualTo("web");

        cluster.report(allocation.id(), ClientStatus.COMPLETE, null);
        cluster.must(new AllocationCommand.Collect(node, List.of(allocation.id())));

        assertThat(cluster.view().version(allocation.version())).isNull();
    }

    @Test
    void aNodesLossCallsAttentionToItsJobsUntilAnEvaluationHasSeenIt() {
        cluster.place(WEB, node, 0);
        long beforeTheLoss = cluster.view().index();
        long loss = cluster.must(new NodeCommand.DeclareSilent(node, NodeStatus.DOWN, Duration.ofSeconds(20)));

        finish(evaluation, beforeTheLoss);
        assertThat(cluster.view().jobs().attention())
                .containsExactly(Map.entry(WEB.key(), new Attention(Trigger.NODE_UPDATE, loss, loss, node)));

        cluster.register(SampleJobs.service("web", 2));
        assertThat(cluster.view().jobs().attention()).isEmpty();
    }

    @Test
    void aResultsIndexMovesOnlyWithItsOwnRowsAndNeverBack() {
        long registered = cluster.view().indexOf(Table.JOB.row(WEB));
        cluster.register(SampleJobs.service("other", 1));
        assertThat(cluster.view().indexOf(Table.JOB.row(WEB))).isEqualTo(registered);
        assertThat(cluster.view().indexOf(Table.JOB.startingWith("default/w"))).isEqualTo(registered);

        Outcome purge = cluster.run(new JobCommand.Stop(WEB, true, cluster.newId()));

        long purged = ((Outcome.Applied) purge).first();
        assertThat(cluster.view().indexOf(Table.JOB.row(WEB))).isEqualTo(purged);
        assertThat(cluster.view().indexOf(Table.JOB.startingWith("default/w"))).isEqualTo(purged);
    }

    @Test
    void aClientsOwnReportsGiveItNoNewOrders() {
        String id = cluster.place(WEB, node, 0).id();
        long ordered = cluster.view().indexOf(Table.NODE_ORDERS.row(node));

        cluster.report(id, ClientStatus.RUNNING, true);

        assertThat(cluster.view().indexOf(Table.NODE_ORDERS.row(node))).isEqualTo(ordered);
        assertThat(cluster.view().indexOf(Table.NODE_ALLOCATIONS.row(node))).isGreaterThan(ordered);
    }

    @Test
    void theStateIsTheSameWhereverARunOfEntriesIsCut() {
        String id = cluster.place(WEB, node, 0).id();
        cluster.must(KvCommand.Transact.of(KvOperation.set("a", Bytes.utf8("1"))));
        cluster.must(KvCommand.Transact.of(KvOperation.of(KvOperation.Verb.DELETE, "a")));
        cluster.report(id, ClientStatus.COMPLETE, null);
        cluster.advance(Duration.ofSeconds(16));
        cluster.must(new AllocationCommand.Collect(node, List.of(id)));
        cluster.must(new JobCommand.Stop(WEB, true, cluster.newId()));
        cluster.must(KvCommand.Transact.of(KvOperation.set("a", Bytes.utf8("2"))));
        cluster.register(SampleJobs.service("web", 1));
        List<Entry> entries = cluster.entries();

        for (int cut = 0; cut <= entries.size(); cut++) {
            ClusterState before = Fold.apply(ClusterState.EMPTY, entries.subList(0, cut));
            assertThat(Fold.apply(before, entries.subList(cut, entries.size()))).isEqualTo(cluster.view());
        }
    }

    @Test
    void outcomesAreKeptUntilTheirDeadlinesAndNoLonger() {
        assertThat(cluster.view().ledger().outcomes()).hasSize(2);

        cluster.advance(Duration.ofSeconds(16));
        cluster.place(WEB, node, 0);

        assertThat(cluster.view().ledger().outcomes()).hasSize(1);
    }
}
