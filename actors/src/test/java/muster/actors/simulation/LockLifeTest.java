package muster.actors.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import muster.protocol.journal.Origin;
import muster.protocol.variable.Lock;
import muster.protocol.variable.Variable;
import muster.protocol.variable.VariableCommand;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;

/** The leader's care of variables' locks, on simulated time. */
class LockLifeTest {
    private static final Variable UNLOCKED = new Variable("default", "leader", TreePMap.empty());

    private final World world = new World(1, PlantedBug.NONE);

    @BeforeEach
    void lockAVariable() {
        run(5);
        submit(acquire("first"));
        run(1);
    }

    @Test
    void aLockLapsesAfterTwiceItsTtlAndIsFreeAfterItsDelay() {
        for (int round = 0; round < 3; round++) {
            run(15);
            world.holder.gateway.renewSession(UNLOCKED.key());
        }
        run(19);
        assertThat(variable().isHeldBy("first")).isTrue();

        run(2);
        assertThat(variable().isHeldBy("first")).isFalse();
        run(27);
        assertThat(variable().lock()).isNotNull();

        run(4);
        assertThat(variable()).isEqualTo(UNLOCKED);
    }

    @Test
    void aNewLeaderGivesALockItsWholeTimeAgain() {
        run(15);
        world.holder.crash();
        run(19);
        assertThat(variable().isHeldBy("first")).isTrue();

        run(6);
        assertThat(variable().isHeldBy("first")).isFalse();
    }

    @Test
    void theNextHolderDoesNotInheritTheSilenceOfTheLast() {
        run(15);
        submit(new VariableCommand.Release(UNLOCKED.key(), "first"));
        run(1);
        submit(acquire("second"));
        run(19);
        assertThat(variable().isHeldBy("second")).isTrue();
    }

    private static VariableCommand acquire(String id) {
        return new VariableCommand.Acquire(
                UNLOCKED, new Lock(id, Duration.ofSeconds(10), Duration.ofSeconds(30), false));
    }

    private void submit(VariableCommand command) {
        world.holder.gateway.submissions().submit(command, Origin.ANONYMOUS);
    }

    private Variable variable() {
        return world.truth().variables().get(UNLOCKED.key());
    }

    private void run(int seconds) {
        world.timeline.runFor(Duration.ofSeconds(seconds));
    }
}
