package muster.client.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import muster.client.allocation.AllocationFolder;
import muster.client.allocation.AllocationView;
import muster.client.driver.ExecSession;
import muster.client.driver.TaskHandle;
import muster.client.os.ProcessTable;
import muster.client.os.Signal;
import muster.client.task.Work;
import muster.protocol.allocation.ClientReport;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.TaskState;
import muster.protocol.control.MemoryCluster;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;

class AllocationStatsTest {
    private static final Duration AGE = Duration.ofHours(1);

    /** It has kept a core busy all its life, until just now. */
    private static final class RestingTask implements TaskHandle {
        @Override
        public Usage usage(ProcessTable processes) {
            return new Usage(1024, 0, AGE, Duration.ZERO);
        }

        @Override
        public CompletableFuture<Exit> exit() {
            return new CompletableFuture<>();
        }

        @Override
        public boolean seenAlive() {
            return true;
        }

        @Override
        public void signal(Signal signal) {}

        @Override
        public void kill() {}

        @Override
        public Signal defaultKillSignal() {
            return Signal.SIGINT;
        }

        @Override
        public ExecSession exec(List<String> command, ExecSession.Size terminal) throws IOException {
            throw new IOException("it is resting");
        }
    }

    private final AllocationStats stats = new AllocationStats(SampleNodes.node("worker"));

    private static AllocationView resting() {
        MemoryCluster cluster = new MemoryCluster();
        JobSpec job = SampleJobs.service("web", 1);
        cluster.register(job);
        JobVersion version = cluster.view().currentVersion(JobId.of(job));
        TaskState state =
                new TaskState(TaskState.Phase.RUNNING, false, 0, Instant.now().minus(AGE), null, null, List.of());
        return new AllocationView(
                new Work(SampleNodes.allocation(cluster.newId(), version, "node", 0), version),
                new AllocationFolder(Path.of("unused")),
                new ClientReport(1, ClientStatus.RUNNING, "", TreePMap.singleton("main", state), null),
                TreePMap.<String, TaskHandle>singleton("main", new RestingTask()),
                List.of(),
                List.of());
    }

    @Test
    void aScrapeGetsTheAverageSinceTheLast() {
        assertThat(stats.measure(resting(), ProcessTable.scan(), any -> true)
                        .resourceUsage()
                        .cpuStats()
                        .percent())
                .isBetween(90.0, 100.0);
    }

    @Test
    void aPersonGetsThePresentHoweverLongNobodyHasAsked() {
        AllocationView allocation = resting();

        AllocationStats.ResourceUsage usage = stats.measureNow(allocation, any -> true, () -> List.of(allocation))
                .resourceUsage();

        assertThat(usage.cpuStats().percent()).isZero();
        assertThat(usage.memoryStats().rss()).isEqualTo(1024);
    }
}
