package muster.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import muster.it.support.Agent;
import muster.it.support.Installed;
import muster.it.support.Jobs;
import muster.it.support.Journal;
import muster.it.support.Patiently;
import muster.it.support.Ports;
import muster.it.support.Repeating;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Half an hour of short batch jobs, polling, reloads and leader kills, after which one server and the client hold no more
 * than they did at minute five. It runs only when named: {@code -Dit.test=Soak}, with {@code -Dmuster.soak.minutes} for
 * another length. It needs Linux.
 */
class Soak {
    private static final Duration LENGTH = Duration.ofMinutes(Long.getLong("muster.soak.minutes", 30));
    private static final Duration BASELINE = Duration.ofMinutes(5);
    private static final Duration BETWEEN_KILLS = Duration.ofSeconds(70);
    private static final Duration FREEZE = Duration.ofSeconds(6);
    private static final String QUICK_GC = """
            server {
              job_gc_interval = "5s"
              job_gc_threshold = "20s"
              eval_gc_threshold = "20s"
              batch_eval_gc_threshold = "20s"
            }
            """;

    private final Path root = Installed.scratch("soak");
    private final Journal journal = Journal.alone(root);
    private final List<Agent> servers = IntStream.range(0, 3)
            .mapToObj(n -> Agent.server(root, "server-" + n, Ports.free(4), List.of(journal.address()), QUICK_GC))
            .toList();
    private final Agent client =
            Agent.client(root, "client", servers.stream().map(Agent::rpcAddress).toList(), "");
    /** Never killed, so that whatever it leaks adds up. When it leads it is frozen instead, and has to rejoin. */
    private final Agent witness = servers.get(0);

    private final AtomicInteger dispatched = new AtomicInteger();
    private int failovers;

    @AfterEach
    void stop() {
        client.close();
        servers.forEach(Agent::close);
        journal.close();
    }

    @Test
    void nothingGrowsWithHistory() {
        journal.start();
        servers.forEach(Agent::start);
        servers.forEach(Agent::awaitWrites);
        client.start();
        String node = Patiently.until(
                "the node",
                () -> witness.http().get("/v1/nodes").get(0).get("ID").asText());
        witness.http().put("/v1/jobs", Jobs.errand("errand")).json();
        Instant began = Instant.now();

        List<Repeating> load = List.of(
                new Repeating(Duration.ofMillis(500), this::dispatch),
                new Repeating(Duration.ofMillis(100), () -> poll("/v1/node/" + node + "/allocations")),
                new Repeating(Duration.ofMillis(100), () -> poll("/v1/nodes?index=1000000000&wait=10m")),
                new Repeating(Duration.ofSeconds(5), this::reload));
        try {
            List<Usage> early = usageAt(began.plus(BASELINE));
            List<Usage> late = usageAt(began.plus(LENGTH));
            System.out.printf(
                    "%d jobs and %d failovers%nserver: %s, then %s%nclient: %s, then %s%n",
                    dispatched.get(), failovers, early.get(0), late.get(0), early.get(1), late.get(1));
            late.get(0).assertWithinATenthOf(early.get(0), "the server");
            late.get(1).assertWithinATenthOf(early.get(1), "the client");
        } finally {
            load.forEach(Repeating::close);
        }
        assertThat(witness.http().list("/v1/audit/events?type=NodeFellSilent")).isEmpty();
    }

    /** Deposes leaders until the time, and measures with the witness as a follower. */
    private List<Usage> usageAt(Instant time) {
        while (Instant.now().plus(BETWEEN_KILLS).isBefore(time)) {
            depose(Agent.leaderOf(servers));
            Patiently.sleep(BETWEEN_KILLS.dividedBy(2));
        }
        if (Agent.leaderOf(servers).equals(witness)) {
            depose(witness);
        }
        while (Instant.now().isBefore(time)) {
            Patiently.sleep(Duration.ofSeconds(1));
        }
        return List.of(Usage.of(witness), Usage.of(client));
    }

    private void depose(Agent leader) {
        failovers++;
        if (leader.equals(witness)) {
            leader.program().signal("STOP");
            Patiently.sleep(FREEZE);
            leader.program().signal("CONT");
        } else {
            leader.program().kill();
            leader.start();
        }
        leader.awaitWrites();
    }

    private void dispatch() {
        if (witness.http().put("/v1/job/errand/dispatch", "{}").succeeded()) {
            dispatched.incrementAndGet();
        }
    }

    /** A blocking query is abandoned when the time is up. */
    private void poll(String path) {
        witness.http().call("GET", path, "", Duration.ofMillis(500));
    }

    private void reload() {
        witness.program().signal("HUP");
        client.program().signal("HUP");
    }
}
