package muster.actors.heartbeat;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import muster.actors.HeartbeatSettings;
import muster.actors.wire.ToLeader;
import muster.actors.wire.ToServer;
import muster.protocol.control.MemoryCluster;
import muster.protocol.entity.Ids;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeStatus;
import muster.protocol.node.SampleNodes;
import org.junit.jupiter.api.Test;

class HeartbeatTimersTest {
    private static final long DEADLINE = 20_000;
    private static final Set<String> SERVERS = Set.of("one", "two");

    private final MemoryCluster cluster = new MemoryCluster();
    private final AtomicLong serials = new AtomicLong();
    private HeartbeatTimers timers = new HeartbeatTimers(HeartbeatSettings.DEFAULT, serials::incrementAndGet);

    private String openWith(int nodes) {
        IntStream.range(0, nodes).forEach(n -> cluster.register(SampleNodes.node("node-" + n)));
        timers.open(cluster.view(), 0);
        return Ids.derivedFrom("node-0");
    }

    private List<HeartbeatTimers.Verdict> testify(String server, long round, Map<String, Long> silences, long now) {
        return timers.testify(new ToLeader.Testimony(server, round, new TreeMap<>(silences)), now);
    }

    /** Holds an inquiry in which no server has heard anything. */
    private List<HeartbeatTimers.Verdict> verdictsAt(long now) {
        ToServer.Inquiry inquiry = timers.inquire(SERVERS, now);
        return inquiry == null
                ? List.of()
                : SERVERS.stream()
                        .flatMap(server -> testify(server, inquiry.round(), Map.of(), now).stream())
                        .toList();
    }

    @Test
    void aFullDeadlineOfSilenceIsAVerdict() {
        String node = openWith(1);
        timers.heard(node, 5000);

        assertThat(verdictsAt(5000 + DEADLINE - 1)).isEmpty();
        assertThat(verdictsAt(5000 + DEADLINE)).singleElement().satisfies(verdict -> {
            assertThat(verdict.nodeId()).isEqualTo(node);
            assertThat(verdict.silence()).hasMillis(DEADLINE);
        });
    }

    @Test
    void aServerThatHearsTheNodeSavesIt() {
        String node = openWith(1);
        long round = timers.inquire(SERVERS, DEADLINE).round();

        assertThat(testify("one", round, Map.of(), DEADLINE))
                .as("one has yet to answer")
                .isEmpty();
        assertThat(testify("two", round, Map.of(node, 1000L), DEADLINE)).isEmpty();
        assertThat(verdictsAt(2 * DEADLINE - 1001)).isEmpty();
        assertThat(verdictsAt(2 * DEADLINE - 1000)).hasSize(1);
    }

    @Test
    void silenceBeforeARenewalDoesNotCount() {
        openWith(1);
        timers.renew(3 * DEADLINE);

        assertThat(verdictsAt(4 * DEADLINE - 1)).isEmpty();
        assertThat(verdictsAt(4 * DEADLINE)).hasSize(1);
    }

    @Test
    void aNewLeaderWaitsOutTheFailoverTtlUnlessItHearsTheNode() {
        HeartbeatSettings patient =
                new HeartbeatSettings(Duration.ofSeconds(10), Duration.ofSeconds(10), Duration.ofMinutes(5), 50);
        timers = new HeartbeatTimers(patient, serials::incrementAndGet);
        String heardOnce = openWith(2);
        timers.heard(heardOnce, 1000);

        assertThat(verdictsAt(1000 + DEADLINE))
                .map(HeartbeatTimers.Verdict::nodeId)
                .containsExactly(heardOnce);
        assertThat(verdictsAt(299_000)).hasSize(1);
        assertThat(verdictsAt(305_000)).hasSize(2);
    }

    @Test
    void aVerdictFallsWhenTheNodeIsHeardOrTimePasses() {
        String node = openWith(1);
        long first = verdictsAt(DEADLINE).get(0).serial();
        long expiry = DEADLINE + HeartbeatTimers.VERDICT_MILLIS;
        assertThat(timers.stands(first, expiry - 1)).isTrue();
        assertThat(timers.stands(first, expiry)).isFalse();

        long second = verdictsAt(expiry).get(0).serial();
        timers.heard(node, expiry + 1);

        assertThat(timers.stands(second, expiry + 1)).isFalse();
    }

    @Test
    void verdictsAfterTheFirstThreeAreRationed() {
        openWith(10);
        List<HeartbeatTimers.Verdict> first = verdictsAt(DEADLINE);
        assertThat(first).hasSize(HeartbeatTimers.FREE_VERDICTS);
        assertThat(timers.withheld()).isEqualTo(7);
        for (HeartbeatTimers.Verdict verdict : first) {
            cluster.must(new NodeCommand.DeclareSilent(verdict.nodeId(), NodeStatus.DOWN, verdict.silence()));
            timers.follow(cluster.view(), verdict.nodeId(), DEADLINE);
        }

        assertThat(verdictsAt(DEADLINE + HeartbeatTimers.RATION_MILLIS / 2)).isEmpty();
        assertThat(verdictsAt(DEADLINE + HeartbeatTimers.RATION_MILLIS)).hasSize(1);
        assertThat(timers.withheld()).isEqualTo(6);
    }

    @Test
    void theTtlGrowsWithTheFleet() {
        assertThat(HeartbeatSettings.DEFAULT.ttl(500)).hasSeconds(10);
        assertThat(HeartbeatSettings.DEFAULT.ttl(5000)).hasSeconds(100);
    }
}
