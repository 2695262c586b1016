package muster.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import muster.it.support.Http;
import muster.it.support.Patiently;
import org.junit.jupiter.api.Test;

/**
 * Workloads that use only Nomad's and Consul's APIs, so they run on those too. Each checks that its work was done, and
 * prints its figures. It runs only when named; docs/performance.md says how.
 */
@SuppressWarnings("try") // A fleet works by being there.
class Benchmark {
    private static final Duration SPELL = Duration.ofSeconds(10);
    private static final int AUDIENCE = 5000;
    private static final int ROUNDS = 7;
    private static final int KEYS = 10_000;

    /** Keeps one run's names apart from an earlier one's on the same cluster. */
    private final String run = Long.toString(System.currentTimeMillis(), Character.MAX_RADIX);

    @Test
    void register() {
        try (Target target = Target.nomad()) {
            Load.ofCount(target.addresses(), 32, 2500, n -> BenchJobs.register(run + "-warm-" + n, 0));
            Patiently.sleep(Duration.ofSeconds(3));
            Timings lone = Load.ofCount(target.addresses(), 1, 500, n -> BenchJobs.register(run + "-lone-" + n, 0));
            Timings many = Load.ofCount(target.addresses(), 32, 5000, n -> BenchJobs.register(run + "-many-" + n, 0));
            assertThat(target.http().list("/v1/jobs?prefix=" + run)).hasSize(8000);
            System.out.printf("register: lone write %s; 32 writers %.0f/s%n", lone.spread(), many.perSecond());
        }
    }

    @Test
    void place() {
        try (Target target = Target.nomad();
                Fleet unused = idleNodes(target)) {
            placementsPerSecond(target, "warm", 250, 2);
            System.out.printf(
                    "place: small jobs %.0f/s; big jobs %.0f/s%n",
                    placementsPerSecond(target, "small", 500, 2), placementsPerSecond(target, "big", 3, 500));
        }
    }

    @Test
    void readFlood() {
        try (Target target = Target.nomad();
                Fleet unused = idleNodes(target)) {
            placementsPerSecond(target, "crowd", 20, 10);
            String node =
                    target.http().list("/v1/allocations").get(0).get("NodeID").asText();
            String path = "/v1/node/" + node + "/allocations";
            Call poll = new Call("GET", path, Map.of("Accept-Encoding", "gzip"), new byte[0]);
            Load.forTime(target.addresses(), 16, SPELL, n -> poll);
            System.out.printf(
                    "read flood: %.0f/s about %d allocations%n",
                    Load.forTime(target.addresses(), 16, SPELL, n -> poll).perSecond(),
                    target.http().list(path).size());
        }
    }

    @Test
    void jobFanOut() throws IOException {
        try (Target target = Target.nomad()) {
            fanOut(target, "/v1/jobs?prefix=" + run, news -> BenchJobs.body(run + news, 0), "/v1/jobs");
        }
    }

    @Test
    void keyWrites() {
        try (Target target = Target.consul()) {
            List<String> rates = new ArrayList<>();
            for (int spell = 0; spell < 4; spell++) {
                String padding = String.valueOf(spell).repeat(56);
                Timings writes = Load.forTime(
                        target.addresses(), 32, SPELL, n -> Call.put("/v1/kv/" + run + "/" + n % KEYS, padding + n));
                rates.add("%.0f/s".formatted(writes.perSecond()));
            }
            assertThat(target.http().list("/v1/kv/" + run + "/?keys")).hasSize(KEYS);
            System.out.println("key writes, in spells of 10 s: " + String.join(", ", rates));
        }
    }

    @Test
    void keyFanOut() throws IOException {
        try (Target target = Target.consul()) {
            fanOut(target, "/v1/kv/" + run + "?raw", news -> news, "/v1/kv/" + run);
        }
    }

    private static void fanOut(Target target, String read, Function<String, String> bodyOf, String write)
            throws IOException {
        assertThat(target.http().put(write, bodyOf.apply("first")).succeeded()).isTrue();
        List<Long> rounds = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            Patiently.sleep(Duration.ofSeconds(1));
            Http.Reply now = target.http().call("GET", read, "", SPELL);
            String news = "news-" + round;
            try (Audience audience = new Audience(
                    target.addresses(), AUDIENCE, any -> Call.get(read + "&wait=2m&index=" + now.index()))) {
                Patiently.sleep(Duration.ofSeconds(round == 0 ? 8 : 4));
                rounds.add(audience.wake(target.first(), Call.put(write, bodyOf.apply(news)), news));
            }
        }
        System.out.printf(
                "one write to %d readers: median %.0f ms of %s%n",
                AUDIENCE,
                new Timings(rounds, 0).millisAt(50),
                rounds.stream().map(nanos -> nanos / 1_000_000).toList());
    }

    private static Fleet idleNodes(Target target) {
        return new Fleet(target.rpcAddresses(), 0, target.rpcAddresses().size(), 100_000);
    }

    private double placementsPerSecond(Target target, String name, int jobs, int count) {
        String prefix = run + "-" + name + "-";
        long began = System.nanoTime();
        Load.ofCount(target.addresses(), 8, jobs, n -> BenchJobs.register(prefix + n, count));
        BenchJobs.await(target.http(), prefix, jobs * count, Duration.ofMillis(50), "Starting", "Running");
        return jobs * count * 1e9 / (System.nanoTime() - began);
    }
}
