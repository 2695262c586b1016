package muster.cli.audit;

import static muster.protocol.entity.Ids.brief;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import muster.cli.Stage;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.ClientReport;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.TaskEvent;
import muster.protocol.allocation.TaskState;
import muster.protocol.control.MemoryCluster;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeStatus;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.TaskSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.pcollections.TreePMap;

class WhyTest {
    @RegisterExtension
    final Stage stage = new Stage();

    private final MemoryCluster cluster = stage.cluster;

    @Test
    void aMoveIsTracedToTheNodeThatFellSilent() {
        String silent = cluster.register(SampleNodes.node("worker-3"));
        cluster.register(SampleJobs.service("web", 1));
        stage.schedule();
        Allocation first = stage.live("web");
        cluster.register(SampleNodes.node("worker-1"));
        cluster.register(SampleNodes.node("small", 4000, 16));
        long before = cluster.view().index();
        cluster.must(new NodeCommand.DeclareSilent(silent, NodeStatus.DOWN, Duration.ofSeconds(21)));
        stage.schedule();
        String second = stage.live("web").id();
        cluster.report(second, ClientStatus.RUNNING, null);

        assertThat(stage.output("why", second.substring(0, 5)).lines().skip(1))
                .satisfiesExactly(
                        line -> assertThat(line).endsWith("worker-3 was silent for 21 s and was marked down"),
                        line -> assertThat(line).endsWith("of job web was created because a node changed"),
                        line -> assertThat(line).endsWith(brief(first.id()) + " was lost with worker-3"),
                        line -> assertThat(line)
                                .contains("placed on worker-1, the best of 2 nodes", "1 full", brief(first.id())),
                        line -> assertThat(line).endsWith(brief(second) + " started on worker-1"));
        assertThat(stage.output("why", "worker-3")).containsSubsequence("registered with 4000 MHz", "silent for 21 s");
        assertThat(stage.output("why", "web")).containsSubsequence("version 0", "silent", "started on worker-1");
        assertThat(stage.output("why", "-at", String.valueOf(before), "web"))
                .contains("placed on worker-3")
                .doesNotContain("silent");
    }

    @Test
    void aDriverThatNoNodeHasIsNamed() {
        cluster.register(SampleNodes.node("worker"));
        cluster.register(SampleJobs.editTask(SampleJobs.service("vm", 1), task -> task.with(TaskSpec::driver, "java")));
        stage.schedule();

        assertThat(stage.output("why", "vm")).contains("of 1 node, 1 lacked a healthy driver (it needs java)");
    }

    @Test
    void aPendingJobSaysWhatBlocksItAndLaterWhatFreedIt() {
        cluster.register(SampleNodes.node("small", 4000, 512));
        cluster.register(SampleNodes.node("medium", 4000, 1024));
        cluster.register(SampleJobs.withResources(SampleJobs.service("big", 2), 100, 2048));
        stage.schedule();

        assertThat(stage.output("why", "big"))
                .contains(
                        "job big is waiting for room",
                        "2 allocations of group app could not be placed, since of 2 nodes, 2 had too little memory"
                                + " (it needs 2048 MB; the closest has 1024 MB free)");

        cluster.register(SampleNodes.node("large"));
        stage.schedule();
        assertThat(stage.output("why", stage.live("big").id()))
                .containsSubsequence("job big waited for room", "large registered", "placed on large");
    }

    @Test
    void aRestartThatWasAskedForSaysSo() {
        String node = cluster.register(SampleNodes.node("worker"));
        cluster.register(SampleJobs.service("web", 1));
        stage.schedule();
        String id = stage.live("web").id();
        Instant now = cluster.now();
        TaskEvent asked = new TaskEvent("Restart Signaled", now, "User requested restart", false, TreePMap.empty());
        TaskState task = new TaskState(TaskState.Phase.RUNNING, false, 1, now, null, now, List.of(asked));
        ClientReport report = new ClientReport(1, ClientStatus.RUNNING, "", TreePMap.singleton("main", task), null);
        cluster.must(new AllocationCommand.Report(node, TreePMap.singleton(id, report)));

        assertThat(stage.output("why", id)).contains("task main was restarted 1 time (User requested restart)");
    }

    @Test
    void aJobWithNoNodesSaysSo() {
        cluster.register(SampleJobs.service("web", 1));
        stage.schedule();

        assertThat(stage.output("why", "we")).contains("no node was ready in datacenters");
    }

    @Test
    void theOutcomeOfACollectedJobIsStillTold() {
        cluster.register(SampleNodes.node("worker"));
        cluster.register(SampleJobs.batch("report", 1));
        stage.schedule();
        Allocation failed = stage.live("report");
        stage.exit(failed, 3);
        stage.schedule();
        cluster.advance(Duration.ofHours(1));
        stage.schedule();
        stage.exit(stage.live("report"), 0);
        stage.collectGarbage();
        assertThat(cluster.view().jobs().entities()).isEmpty();

        assertThat(stage.output("why", "report"))
                .containsSubsequence(
                        "failed on worker: task main exited with code 3",
                        "to replace " + brief(failed.id()),
                        "completed on worker: task main exited with code 0",
                        "removed by garbage collection: its allocations ended as 1 complete, 1 failed and 0 lost");
        assertThat(stage.output("why", brief(failed.id())))
                .containsSubsequence("job report was registered", "exited with code 3", "garbage collection");
    }

    @Test
    void whatIsUnknownOrAmbiguousIsRefused() {
        cluster.register(SampleJobs.service("web-a", 1));
        cluster.register(SampleJobs.service("web-b", 1));

        assertThat(stage.run("why", "web").err()).contains("matches 2 things", "web-a", "web-b");
        assertThat(stage.run("why", "0123abcd").err()).contains("names no allocation, job or node", "8 characters");
        assertThat(stage.run("why", "-at", "99", "web-a").err()).contains("in the future");
        assertThat(stage.run("why", "-kind", "task", "web-a").err()).contains("-kind must be");
    }

    @Test
    void aTaskThatMerelyGoesOnIsNotSaidToStart() {
        cluster.register(SampleNodes.node("worker-1"));
        cluster.register(SampleJobs.service("web", 1));
        stage.schedule();
        Instant started = cluster.now();
        cluster.advance(Duration.ofMinutes(1));

        cluster.must(SampleNodes.report(stage.live("web"), ClientStatus.RUNNING, null, started));

        assertThat(stage.output("why", stage.live("web").id()))
                .doesNotContain("started on")
                .contains("was running on worker-1");
    }
}
