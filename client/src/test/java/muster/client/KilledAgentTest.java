package muster.client;

import static muster.client.Eventually.eventually;
import static muster.client.Jobs.batch;
import static muster.client.Jobs.task;
import static muster.protocol.allocation.ClientStatus.FAILED;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import muster.protocol.allocation.Claim;
import muster.protocol.node.Capacity;
import muster.protocol.spec.TaskSpec;
import org.junit.jupiter.api.Test;

/** {@code -Dkills=N} kills more often, and {@code -Dseed=N} repeats a run's delays. */
class KilledAgentTest extends NodeFixture {
    private static final int KILLS = Integer.getInteger("kills", 6);
    private static final int TASKS_A_KILL = 6;
    private static final int LINES = 3000;
    private static final int LONGEST_LIFE_MILLIS = 300;

    private record Expected(String id, int code, int runs) {}

    private final long seed = Long.getLong("seed", System.nanoTime());
    private final Random random = new Random(seed);
    private final List<Expected> placed = new ArrayList<>();

    @Test
    void whereverTheAgentIsKilledEachRunHappensOnceAndKeepsItsLinesAndItsExitCode() throws Exception {
        gc = KEEPING;
        agent.close();
        try {
            for (int kill = 0; kill < KILLS; kill++) {
                liveAndDie(kill);
            }
        } finally {
            startAgent();
        }

        for (Expected task : placed) {
            assertThat(exitCodes(reaches(task.id(), FAILED)))
                    .as("seed %d: %s", seed, report(task.id()))
                    .isEqualTo(Collections.nCopies(task.runs(), String.valueOf(task.code())));
            assertThat(ranges(log(task, "stdout")))
                    .as("seed %d: %s", seed, report(task.id()))
                    .isEqualTo(("1-" + LINES + " ").repeat(task.runs()));
            assertThat(log(task, "stderr")).as("seed %d", seed).isEqualTo("bye\n".repeat(task.runs()));
        }
    }

    /** Every other agent is killed while it starts new tasks, and the rest while they take up those of the last. */
    private void liveAndDie(int kill) throws Exception {
        boolean whileStarting = kill % 2 == 0;
        int heard = server.heartbeats.get();
        Process doomed = AgentProcess.start(home, server.address());
        try {
            eventually(() -> assertThat(server.heartbeats).hasValueGreaterThan(heard));
            List<String> fresh =
                    IntStream.range(0, TASKS_A_KILL).mapToObj(this::placeTask).toList();
            if (whileStarting) {
                eventually(() -> assertThat(file(fresh.get(0), "main")).exists());
            }
            Thread.sleep(random.nextInt(LONGEST_LIFE_MILLIS));
        } finally {
            doomed.destroyForcibly().waitFor();
        }
    }

    /** Some end at once, some while there is no agent, and some under the next. Half of them are restarted once. */
    private String placeTask(int index) {
        int code = 1 + placed.size() % 100;
        int restarts = index % 2;
        String pause = List.of("0", "0.2", "1").get(index % 3);
        TaskSpec task = task("seq %d; sleep %s; seq %d %d; echo bye >&2; exit %d"
                        .formatted(LINES / 2, pause, LINES / 2 + 1, LINES, code))
                .with(TaskSpec::restartPolicy, Jobs.restarts(restarts));
        String id = place(batch(task), new Claim(new Capacity(1, 1, 1), List.of()), null, null);
        placed.add(new Expected(id, code, restarts + 1));
        return id;
    }

    private String log(Expected task, String stream) throws IOException {
        return get("/v1/client/fs/logs/" + task.id() + "?task=main&plain=true&type=" + stream)
                .text();
    }

    /** Sums up lines of numbers as their unbroken ranges. */
    private static String ranges(String text) {
        int[] numbers = text.lines().mapToInt(Integer::parseInt).toArray();
        StringBuilder ranges = new StringBuilder();
        for (int first = 0, last = 0; last < numbers.length; last++) {
            if (last + 1 == numbers.length || numbers[last + 1] != numbers[last] + 1) {
                ranges.append(numbers[first]).append('-').append(numbers[last]).append(' ');
                first = last + 1;
            }
        }
        return ranges.toString();
    }
}
