package muster.actors.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Set;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.catalog.SampleServices;
import muster.protocol.journal.Origin;
import muster.protocol.kv.KvCommand;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The leader's care of sessions and of the servers' places in the catalog, on simulated time. */
class SessionLifeTest {
    private static final Duration TTL = Duration.ofSeconds(10);

    private final World world = new World(1, PlantedBug.NONE);

    @BeforeEach
    void electALeader() {
        run(5);
    }

    @Test
    void aSessionLivesWhileItIsRenewedAndThenForTwiceItsTtl() {
        create("session", follower(), TTL);
        long index = world.truth().index();
        for (int round = 0; round < 3; round++) {
            run(15);
            follower().gateway.renewSession("session");
        }
        run(19);
        assertThat(world.truth().index()).as("renewals are not journaled").isEqualTo(index);

        run(2);
        assertThat(sessions()).isEmpty();
    }

    @Test
    void aNewLeaderGivesASessionItsWholeTimeAgain() {
        create("session", follower(), TTL);
        run(15);
        world.holder.crash();
        run(19);
        assertThat(sessions()).containsExactly("session");

        run(6);
        assertThat(sessions()).isEmpty();
    }

    @Test
    void aPauseOfTheWholeClusterEndsNoSession() {
        create("session", follower(), TTL);
        world.servers.forEach(server -> server.pause(60_000));
        run(75);
        assertThat(sessions()).containsExactly("session");
    }

    @Test
    void aLostServerTurnsCriticalAndTakesItsSessionsAlong() {
        SimulatedServer lost = follower();
        create("tied", lost, Duration.ZERO, CatalogNode.LIVENESS_CHECK);
        create("elsewhere", world.holder, Duration.ZERO, CatalogNode.LIVENESS_CHECK);
        assertThat(world.truth().catalog().instancesOf("consul"))
                .hasSize(3)
                .allMatch(server -> server.node().isAlive());

        lost.crash();
        run(20);
        assertThat(world.truth().catalog().node(lost.name).isAlive()).isFalse();
        assertThat(sessions()).containsExactly("elsewhere");

        world.restart(world.servers.indexOf(lost));
        run(5);
        assertThat(world.truth().catalog().node(lost.name).isAlive()).isTrue();
    }

    private void create(String id, SimulatedServer node, Duration ttl, String... checks) {
        world.holder
                .gateway
                .submissions()
                .submit(
                        new KvCommand.CreateSession(SampleServices.session(id, node.name, ttl, checks)),
                        Origin.ANONYMOUS);
        run(1);
        assertThat(sessions()).contains(id);
    }

    private SimulatedServer follower() {
        return world.servers.stream()
                .filter(server -> !server.equals(world.holder))
                .findFirst()
                .orElseThrow();
    }

    private Set<String> sessions() {
        return world.truth().kv().store().sessions().keySet();
    }

    private void run(int seconds) {
        world.timeline.runFor(Duration.ofSeconds(seconds));
    }
}
