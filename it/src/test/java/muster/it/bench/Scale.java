package muster.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import muster.it.support.Agent;
import muster.it.support.Heap;
import muster.it.support.Http;
import muster.it.support.Patiently;
import org.junit.jupiter.api.Test;

/** One server with thousands of simulated clients. It runs only when named; docs/performance.md says how. */
@SuppressWarnings("try") // A fleet works by being there.
class Scale {
    private static final int NODES = Integer.getInteger("muster.bench.nodes", 5000);
    private static final Duration CHURN = Duration.ofSeconds(Long.getLong("muster.bench.seconds", 600));
    private static final Duration BETWEEN_CHANGES = Duration.ofMillis(100);
    private static final Duration LOOK_EVERY = Duration.ofSeconds(2);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final List<Long> writes = new ArrayList<>();
    private final List<Long> reads = new ArrayList<>();
    private final Random random = new Random(1);

    /** Thirty allocations a node, of jobs that grow and shrink, with a kill of the server half-way. */
    @Test
    void churn() {
        int jobs = NODES * 3 / 10;
        try (Target target = Target.started(1, 0);
                Fleet fleet = new Fleet(target.rpcAddresses(), 0, NODES, 32)) {
            Agent server = target.servers().get(0);
            fleet.follow();
            long began = System.nanoTime();
            Load.ofCount(target.addresses(), 4, jobs, n -> BenchJobs.register("job-" + n, 100));
            BenchJobs.await(target.http(), "job-", jobs * 100, LOOK_EVERY, "Running");
            System.out.printf("%d allocations run on %d nodes after %.0f s%n", fleet.running(), NODES, since(began));

            change(target.http(), jobs, CHURN.dividedBy(2));
            server.program().kill();
            began = System.nanoTime();
            server.start().awaitWrites();
            System.out.printf("the server takes writes %.1f s after its kill%n", since(began));
            change(target.http(), jobs, CHURN.dividedBy(2));

            System.out.printf(
                    "writes: %s%nreads: %s%nlive heap: %d MiB%n",
                    new Timings(writes, 0).spread(), new Timings(reads, 0).spread(), Heap.liveBytes(server) >> 20);
            assertThat(target.http().list("/v1/audit/events?type=NodeFellSilent"))
                    .isEmpty();
        }
    }

    /** Two hundred allocations a node. The clients heartbeat but take no work, so this measures placing alone. */
    @Test
    void million() {
        int jobs = NODES / 5;
        try (Target target = Target.started(1, 0);
                Fleet unused = new Fleet(target.rpcAddresses(), 0, NODES, 210)) {
            Agent server = target.servers().get(0);
            long heapBefore = Heap.liveBytes(server);
            long began = System.nanoTime();
            Load.ofCount(target.addresses(), 4, jobs, n -> BenchJobs.register("job-" + n, 1000));
            BenchJobs.await(target.http(), "job-", jobs * 1000, LOOK_EVERY, "Starting");
            double seconds = since(began);
            System.out.printf(
                    "%d placements at %.0f/s, with %d bytes of heap each%n",
                    jobs * 1000, jobs * 1000 / seconds, (Heap.liveBytes(server) - heapBefore) / (jobs * 1000L));
            assertThat(target.http().list("/v1/audit/events?type=NodeFellSilent"))
                    .isEmpty();
        }
    }

    private void change(Http http, int jobs, Duration time) {
        Instant until = Instant.now().plus(time);
        while (Instant.now().isBefore(until)) {
            String id = "job-" + random.nextInt(jobs);
            timed(writes, http, "PUT", "/v1/jobs", BenchJobs.body(id, 95 + random.nextInt(11)));
            timed(reads, http, "GET", "/v1/job/" + id, "");
            Patiently.sleep(BETWEEN_CHANGES);
        }
    }

    private static void timed(List<Long> timings, Http http, String method, String path, String body) {
        long began = System.nanoTime();
        Http.Reply reply = http.call(method, path, body, PATIENCE);
        timings.add(System.nanoTime() - began);
        assertThat(reply.status()).as(reply.body()).isEqualTo(200);
    }

    private static double since(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }
}
