package muster.actors.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

/**
 * Runs the seeded simulation. {@code -Dmuster.seeds=10000} runs more stories, and {@code -Dmuster.firstSeed=N} starts at
 * one that failed.
 */
class SimulationTest {
    private static final long FIRST_SEED = Long.getLong("muster.firstSeed", 1);
    private static final long SEEDS = Long.getLong("muster.seeds", 40);
    private static final long SEEDS_TO_FIND_A_BUG = 500;

    private static final ch.qos.logback.classic.Logger LOGS =
            (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("muster");

    @BeforeAll
    static void keepExpectedWarningsQuiet() {
        LOGS.setLevel(Level.ERROR);
    }

    @AfterAll
    static void restoreLogging() {
        LOGS.setLevel(null);
    }

    private static Optional<String> failureOf(long seed, PlantedBug bug) {
        try {
            new Simulation(seed, bug).run();
            return Optional.empty();
        } catch (AssertionError | RuntimeException e) {
            String message = e instanceof AssertionError ? e.getMessage() : e + " at " + e.getStackTrace()[0];
            return Optional.of("seed %d: %s".formatted(seed, message.substring(0, Math.min(1000, message.length()))));
        }
    }

    @Test
    void thePromisesHoldUnderEveryFault() {
        List<String> failures = LongStream.range(FIRST_SEED, FIRST_SEED + SEEDS)
                .parallel()
                .unordered()
                .mapToObj(seed -> failureOf(seed, PlantedBug.NONE))
                .flatMap(Optional::stream)
                .limit(5)
                .toList();

        assertThat(failures).isEmpty();
    }

    @Test
    void aSeedTellsTheSameStoryEveryTime() {
        assertThat(new Simulation(7, PlantedBug.NONE).run()).isEqualTo(new Simulation(7, PlantedBug.NONE).run());
    }

    @ParameterizedTest
    @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
    void aPlantedBugIsFound(PlantedBug bug) {
        Optional<String> found = LongStream.rangeClosed(1, SEEDS_TO_FIND_A_BUG)
                .mapToObj(seed -> failureOf(seed, bug))
                .flatMap(Optional::stream)
                .filter(failure -> failure.contains("[P4: "))
                .findFirst();

        assertThat(found).isPresent();
    }
}
