package muster.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import muster.it.support.Http;
import muster.it.support.Patiently;
import org.junit.jupiter.api.Test;

/**
 * What one write, read and wake-up cost, and then again with ten times the jobs, nodes, keys, watches and history. It
 * runs only when named; docs/performance.md says how.
 */
@SuppressWarnings("try") // Fleets and audiences work by being there.
class Growth {
    private static final int JOBS = 1000;
    private static final int NODES = 200;
    private static final int KEYS = 5000;
    private static final int WATCHES = 400;
    private static final int SAMPLES = 300;
    private static final int ROOM = 1000;

    private record Cost(String what, double millis) {}

    private final Target target = Target.started(1, 0);
    private final List<InetSocketAddress> nomad = target.addresses();
    private final List<InetSocketAddress> consul = target.consulAddresses();
    private int measured;

    @Test
    void tenTimesOfEverything() throws IOException {
        try (target;
                Fleet few = new Fleet(target.rpcAddresses(), 0, NODES, ROOM)) {
            grow(0, 1);
            measure(1); // Warms up.
            List<Cost> small = measure(1);
            try (Fleet more = new Fleet(target.rpcAddresses(), NODES, 9 * NODES, ROOM)) {
                grow(1, 10);
                List<Cost> large = measure(10);
                for (int i = 0; i < small.size(); i++) {
                    System.out.printf(
                            "%s: median %.2f ms, then %.2f ms%n",
                            small.get(i).what(),
                            small.get(i).millis(),
                            large.get(i).millis());
                }
            }
            assertThat(target.http().list("/v1/nodes")).hasSize(10 * NODES);
        }
    }

    private void grow(int from, int to) {
        fill(nomad, JOBS * from, JOBS * to, n -> BenchJobs.register("job-" + n, 1));
        fill(consul, KEYS * from, KEYS * to, n -> Call.put("/v1/kv/key/" + n, "value"));
        fill(
                nomad,
                WATCHES * from,
                WATCHES * to,
                n -> Call.put("/v1/watch/watch-" + n, "{\"Type\": \"key\", \"Key\": \"watched/" + n + "\"}"));
        BenchJobs.await(target.http(), "job-", JOBS * to, Duration.ofSeconds(1), "Starting");
    }

    private static void fill(List<InetSocketAddress> servers, int from, int to, IntFunction<Call> calls) {
        Load.ofCount(servers, 32, to - from, n -> calls.apply(from + n));
    }

    /** Every read is of something that no cache holds. */
    private List<Cost> measure(int scale) throws IOException {
        int round = measured++;
        int first = round * SAMPLES;
        try (Audience watchers =
                new Audience(nomad, WATCHES * scale, n -> Call.stream("/v1/watch/watch-" + n + "/stream"))) {
            Patiently.sleep(Duration.ofSeconds(5));
            return List.of(
                    cost("a job written and placed", nomad, n -> BenchJobs.register("new-" + (first + n), 1)),
                    cost("a key written", consul, n -> Call.put("/v1/kv/key/" + n, "round " + round)),
                    cost("a job read", nomad, n -> Call.get("/v1/job/job-" + (first + n))),
                    cost("its allocations read", nomad, n -> Call.get("/v1/job/job-" + (first + n) + "/allocations")),
                    cost("a key read", consul, n -> Call.get("/v1/kv/key/" + (first + n))),
                    cost(
                            "a page of jobs read",
                            nomad,
                            n -> Call.get(
                                    "/v1/jobs?per_page=" + (20 + n % 20) + "&filter=Priority!=" + (100 + first + n))),
                    cost(
                            "a page of the newest evaluations read",
                            nomad,
                            n -> Call.get(
                                    "/v1/evaluations?reverse=true&per_page=20&filter=Priority!=" + (100 + first + n))),
                    new Cost("a reader woken", wakeUps(round).millisAt(50)));
        }
    }

    private static Cost cost(String what, List<InetSocketAddress> servers, IntFunction<Call> calls) {
        return new Cost(what, Load.ofCount(servers, 1, SAMPLES, calls).millisAt(50));
    }

    private Timings wakeUps(int round) throws IOException {
        Http http = new Http(
                "http://" + consul.get(0).getHostString() + ":" + consul.get(0).getPort());
        List<Long> nanos = new ArrayList<>();
        for (int n = 0; n < SAMPLES / 4; n++) {
            String key = "/v1/kv/key/" + n;
            String news = "news-" + round;
            Call query = Call.get(key + "?raw&index="
                    + http.call("GET", key, "", Duration.ofSeconds(30)).index());
            try (Audience reader = new Audience(consul, 1, any -> query)) {
                Patiently.sleep(Duration.ofMillis(30));
                nanos.add(reader.wake(consul.get(0), Call.put(key, news), news));
            }
        }
        return new Timings(nanos, 0);
    }
}
