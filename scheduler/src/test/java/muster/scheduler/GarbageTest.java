package muster.scheduler;

import static muster.protocol.spec.SampleJobs.*;
import static muster.scheduler.Simulation.*;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.job.Job;
import muster.protocol.job.JobCommand;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeStatus;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.Test;

class GarbageTest {
    private final Simulation cluster = Simulation.of("a");

    private void collectAfter(Duration time) {
        cluster.advance(time);
        Garbage.collect(cluster.view(), cluster.now(), GcPolicy.DEFAULT, false).forEach(cluster::must);
    }

    @Test
    void whatAnUpdateLeftBehindGoesAfterAnHour() {
        cluster.deploy(service("web", 1));
        cluster.deploy(release(service("web", 1), "new"));
        cluster.finishStopping();

        collectAfter(Duration.ofMinutes(59));
        assertThat(cluster.all("web")).hasSize(2);
        collectAfter(Duration.ofMinutes(1));

        Job job = cluster.view().job(id("web"));
        assertThat(cluster.all("web")).hasSize(1);
        assertThat(job.evaluations())
                .containsOnlyKeys(cluster.only("web").assignment().evaluationId());
        assertThat(job.deployments()).hasSize(1);
    }

    @Test
    void aDeadJobGoesAfterFourHoursAndLeavesNoTrace() {
        cluster.submit(batch("chore", 1));
        cluster.end(cluster.only("chore"), ClientStatus.COMPLETE);

        collectAfter(Duration.ofMinutes(239));
        assertThat(cluster.view().currentVersion(id("chore"))).isNotNull();
        collectAfter(Duration.ofMinutes(1));
        collectAfter(Duration.ZERO);

        assertThat(cluster.view().jobs().entities()).isEmpty();
        assertThat(cluster.view().nodes().allocations()).isEmpty();
    }

    @Test
    void finishedWorkOfARunningBatchJobIsRememberedEvenOnADownNode() {
        cluster.submit(batch("chores", 2));
        cluster.end(cluster.live("chores").get(0), ClientStatus.COMPLETE);
        cluster.register(SampleNodes.node("b"));
        cluster.silence(nodeId("a"), NodeStatus.DOWN);

        cluster.collectAll();
        cluster.submit(batch("chores", 2));

        assertThat(cluster.live("chores")).hasSize(1);
    }

    @Test
    void aJobWithATaggedVersionStays() {
        cluster.deploy(service("web", 1));
        cluster.must(new JobCommand.Tag(id("web"), null, "golden", ""));
        cluster.perform(new JobCommand.Stop(id("web"), false, cluster.newId()));
        cluster.finishStopping();

        cluster.collectAll();

        assertThat(cluster.all("web")).isEmpty();
        assertThat(cluster.view().currentVersion(id("web"))).isNotNull();
    }

    @Test
    void aDownNodeGoesAfterADay() {
        cluster.silence(nodeId("a"), NodeStatus.DOWN);

        collectAfter(Duration.ofHours(23));
        assertThat(cluster.view().nodes().entities()).hasSize(1);
        collectAfter(Duration.ofHours(1));
        assertThat(cluster.view().nodes().entities()).isEmpty();
    }

    @Test
    void aSystemTaskThatFailedDoesNotKeepItsNodeOnceThatIsDown() {
        cluster.submit(SampleJobs.system("agent"));
        cluster.end(cluster.only("agent"), ClientStatus.FAILED);
        cluster.collectAll();
        assertThat(cluster.all("agent")).isNotEmpty();

        cluster.silence(nodeId("a"), NodeStatus.DOWN);
        cluster.collectAll();

        assertThat(cluster.view().nodes().entities()).isEmpty();
    }

    @Test
    void whatWasScaledAwayGoesThoughOtherPlacementsAreQueued() {
        cluster.deploy(service("web", 2));
        cluster.deploy(service("web", 1));
        cluster.finishStopping();
        cluster.must(new NodeCommand.SetEligibility(nodeId("a"), false));
        cluster.submit(service("web", 2));

        cluster.collectAll();

        assertThat(cluster.view().standing(id("web")).group(SampleJobs.GROUP).queued())
                .isOne();
        assertThat(cluster.all("web")).hasSize(1);
    }
}
