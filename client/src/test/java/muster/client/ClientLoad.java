package muster.client;

import static muster.client.Eventually.eventually;
import static muster.protocol.allocation.ClientStatus.COMPLETE;
import static muster.protocol.allocation.ClientStatus.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.client.os.Folders;
import muster.client.os.SystemFiles;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.Claim;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.node.Capacity;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.Test;

/** Prints what a client costs. Its name keeps it out of the ordinary build: ask for it with {@code -Dtest=ClientLoad}. */
class ClientLoad extends NodeFixture {
    private static final int LASTING = 500;
    private static final int ROUNDS = 4;
    private static final int BATCHES = 10;
    private static final int BATCH = 50;
    private static final double MIB = 1024 * 1024;

    private Process client;

    @Test
    void measure() throws Exception {
        agent.close();
        client = AgentProcess.start(home, server.address());
        try {
            JobVersion quick = version(Jobs.batch(Jobs.task("")), "/bin/true");
            finish(placeMany(quick, 1));
            print("idle");
            measureLastingTasks(version(Jobs.service(Jobs.task("")), "/bin/sleep", "600"));
            for (int round = 1; round <= ROUNDS; round++) {
                Instant start = Instant.now();
                IntStream.range(0, BATCHES).forEach(batch -> finish(placeMany(quick, BATCH)));
                long millis = Duration.between(start, Instant.now()).toMillis();
                eventually(() -> assertThat(home.resolve("client/allocations")).isEmptyDirectory());
                print("%d more short tasks in %d ms".formatted(BATCHES * BATCH, millis));
            }
        } finally {
            client.getOutputStream().close();
            client.waitFor();
            startAgent();
        }
    }

    private void measureLastingTasks(JobVersion version) throws IOException {
        Instant start = Instant.now();
        List<String> ids = placeMany(version, LASTING);
        ids.forEach(id -> reaches(id, RUNNING));
        print("%d running after %d ms"
                .formatted(LASTING, Duration.between(start, Instant.now()).toMillis()));
        for (String kind : List.of("Rss", "Pss")) {
            long bytes = client.children()
                    .mapToLong(helper -> memory(helper.pid(), kind))
                    .sum();
            System.out.printf("beside each task: %.2f MiB %s%n", bytes / MIB / LASTING, kind);
        }
        ids.forEach(this::stop);
        finish(ids);
    }

    private JobVersion version(JobSpec job, String command, String... args) {
        cluster.register(SampleJobs.withCommand(job, command, args));
        return cluster.view().currentVersion(JobId.of(job));
    }

    private List<String> placeMany(JobVersion version, int count) {
        Claim claim = new Claim(new Capacity(1, 1, 1), List.of());
        return Stream.generate(() -> place(version, claim, null, null))
                .limit(count)
                .toList();
    }

    private void finish(List<String> ids) {
        ids.forEach(id -> reaches(id, COMPLETE));
        cluster.must(new AllocationCommand.Collect(nodeId, ids));
    }

    private static long memory(long pid, String kind) {
        return SystemFiles.bytes(SystemFiles.table("/proc/" + pid + "/smaps_rollup", ':'), kind);
    }

    private void print(String moment) throws IOException {
        Path process = Path.of("/proc/" + client.pid());
        System.out.printf(
                "%s: %.0f MiB resident, %d threads, %d descriptors%n",
                moment,
                memory(client.pid(), "Rss") / MIB,
                Folders.list(process.resolve("task")).size(),
                Folders.list(process.resolve("fd")).size());
    }
}
