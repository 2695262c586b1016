package muster.actors.leader;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import muster.actors.wire.ToLeader;
import muster.protocol.control.ServerInfo;
import org.junit.jupiter.api.Test;

class FollowersTest {
    private final Followers followers = new Followers();

    private static ServerInfo server(String name) {
        return new ServerInfo(name, "global", "dc1", "127.0.0.1", 1, name + ":2", name + ":3", "1");
    }

    private void hello(String name, long has, long committed, long now, boolean lacksJournal, boolean leaving) {
        followers.greet(
                new ToLeader.Hello(name, server(name), has, List.of(), List.of(), 1, has, lacksJournal, leaving),
                committed,
                now);
    }

    private List<String> problemsAt(long now) {
        followers.dropLost(now);
        return followers.health(now, Instant.EPOCH).stream()
                .map(each -> each.server().name() + ":" + each.problem())
                .toList();
    }

    @Test
    void aServerThatIsAlwaysALittleBehindIsHealthyAndOneThatIsStuckIsNot() {
        for (long second = 0; second <= 6; second++) {
            hello("busy", 100 * second, 100 * second + 50, 1000 * second, false, false);
            hello("stuck", 7, 8, 1000 * second, false, false);
        }
        hello("cut", 8, 8, 6000, true, false);

        assertThat(problemsAt(6000))
                .containsExactly("busy:", "cut:it cannot reach the journal", "stuck:its view trails the journal");
    }

    @Test
    void anEvaluationGoesToItsJobsServerWhileThatIsPromptAndHasRoom() {
        hello("other", 0, 0, 1000, false, false);
        hello("home", 0, 0, 500, false, false);

        assertThat(followers.workerNear("home", server -> 0, 1000)).isEqualTo("home");
        assertThat(followers.workerNear("home", server -> server.equals("home") ? 1 : 0, 1000))
                .isEqualTo("other");
        assertThat(followers.workerNear("home", server -> 0, 1200)).isEqualTo("other");
        assertThat(followers.workerNear("home", server -> 1, 1000)).isNull();
    }

    @Test
    void aNewLeaderListsTheServersThatNeverSayHello() {
        followers.expect(List.of(server("former-leader"), server("slow")), 0);
        assertThat(problemsAt(2000)).isEmpty();

        hello("slow", 0, 0, 2000, false, false);
        assertThat(problemsAt(3000)).containsExactly("former-leader:the leader does not hear it", "slow:");
    }

    @Test
    void aDeadServerIsListedForAWhileUnlessItLeftOrWasToldTo() {
        List.of("crashed", "dismissed", "revived").forEach(name -> hello(name, 0, 0, 0, false, false));
        hello("left", 0, 0, 0, false, true);
        followers.forget("dismissed");
        followers.forget("revived");
        hello("revived", 0, 0, 100, false, false);

        assertThat(problemsAt(3000))
                .containsExactly("crashed:the leader does not hear it", "revived:the leader does not hear it");
        followers.forget("revived");
        assertThat(problemsAt(48_000)).hasSize(1);
        assertThat(problemsAt(48_001)).isEmpty();
    }
}
