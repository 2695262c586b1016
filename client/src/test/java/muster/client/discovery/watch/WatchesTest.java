package muster.client.discovery.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import muster.client.discovery.ManualAgenda;
import muster.client.discovery.Written;
import muster.client.discovery.definition.WatchSpec;
import muster.protocol.agent.AwaitResults;
import muster.protocol.agent.DeclareWatches;
import muster.protocol.agent.DeclareWatches.Progress;
import muster.protocol.schema.Bytes;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;

class WatchesTest {
    private static final WatchSpec KEY = Written.watch("{'type':'key','key':'a','args':['x']}");
    private static final WatchSpec EVENTS = Written.watch("{'type':'event','args':['x']}");

    private final ManualAgenda agenda = new ManualAgenda();
    private final List<String> runs = new ArrayList<>();
    private boolean failing;
    private final Watches watches = new Watches(
            agenda,
            (watch, index, input, attempt) -> {
                runs.add(new String(input.toArray(), StandardCharsets.UTF_8));
                if (failing) {
                    throw new IOException("exit status 1");
                }
            },
            () -> {});

    private void start(WatchSpec watch, long cursor) {
        watches.configure(List.of(watch));
        watches.resume(new DeclareWatches.Answer(TreePMap.singleton(watch.hash(), new Progress(cursor, ""))));
    }

    private void result(WatchSpec watch, long index, String body) {
        watches.offer(new AwaitResults.Answer(
                List.of(new AwaitResults.Result(watch.hash(), index, body.hashCode(), Bytes.utf8(body)))));
    }

    private Progress progress() {
        return watches.declaration().get(0).progress();
    }

    @Test
    void aWatchAsksForNothingUntilItKnowsItsCursor() {
        watches.configure(List.of(KEY));
        assertThat(watches.interests()).isEmpty();

        start(KEY, 7);
        assertThat(watches.interests())
                .extracting(AwaitResults.Interest::seenIndex)
                .containsExactly(7L);
    }

    @Test
    void aHandlerNeverOverlapsItselfAndEndsOnTheLatestValue() {
        start(KEY, 0);
        IntStream.rangeClosed(1, 5).forEach(index -> result(KEY, index, "v" + index));
        assertThat(agenda.runsUnderWay()).isEqualTo(1);

        agenda.work();
        assertThat(runs).containsExactly("v1", "v5");
        assertThat(progress()).isEqualTo(new Progress(5, ""));
    }

    @Test
    void aChangeThatIsUndoneDuringARunIsNoNews() {
        start(KEY, 0);
        result(KEY, 1, "a");
        result(KEY, 2, "b");
        result(KEY, 3, "a");
        agenda.work();

        assertThat(runs).containsExactly("a");
    }

    @Test
    void aFailureIsShownAndRetriedAfterGrowingPausesWithTheLatestValue() {
        start(KEY, 0);
        failing = true;
        result(KEY, 1, "old");
        for (int seconds : List.of(1, 2, 4, 8, 16, 30, 30)) {
            agenda.work();
            agenda.advance(Duration.ofSeconds(seconds).minusMillis(1));
            assertThat(agenda.runsUnderWay()).isZero();
            agenda.advance(Duration.ofMillis(1));
            assertThat(agenda.runsUnderWay()).isEqualTo(1);
        }
        agenda.work();
        assertThat(progress()).isEqualTo(new Progress(0, "exit status 1"));

        failing = false;
        result(KEY, 2, "new");
        agenda.advance(WatchRunner.LONGEST_PAUSE);
        agenda.work();
        assertThat(runs).endsWith("old", "new");
        assertThat(progress()).isEqualTo(new Progress(2, ""));
    }

    @Test
    void aStuckHandlerIsShownAndLeftToFinish() {
        start(KEY, 0);
        result(KEY, 1, "a");
        agenda.advance(WatchRunner.SLOW);
        assertThat(progress().lastError()).contains("running for more than 1m");

        agenda.work();
        assertThat(progress()).isEqualTo(new Progress(1, ""));
    }

    @Test
    void aReloadLeavesAnUnchangedWatchAlone() {
        start(KEY, 0);
        result(KEY, 1, "a");
        agenda.work();

        assertThat(watches.configure(List.of(KEY, KEY))).isFalse();
        assertThat(watches.configure(List.of(EVENTS, KEY))).isTrue();
        assertThat(watches.interests())
                .extracting(AwaitResults.Interest::seenIndex)
                .containsExactly(1L);
        assertThat(agenda.runsUnderWay() + agenda.timers()).isZero();
    }

    @Test
    void aWatchThatIsRemovedAndPutBackWaitsForItsEarlierRun() {
        start(KEY, 0);
        result(KEY, 1, "a");
        watches.configure(List.of());
        start(KEY, 0);
        result(KEY, 2, "b");
        assertThat(agenda.runsUnderWay()).isEqualTo(1);

        agenda.work();
        assertThat(runs).containsExactly("a", "b");
    }

    @Test
    void theRunOfARemovedWatchIsAbortedAfterAWhile() {
        start(KEY, 0);
        result(KEY, 1, "a");
        watches.configure(List.of());
        agenda.advance(WatchRunner.GRACE);
        agenda.work();

        assertThat(runs).isEmpty();
        assertThat(agenda.timers()).isZero();
    }

    @Test
    void anEventWatchGetsEachEventOnce() {
        start(EVENTS, 4);
        result(EVENTS, 5, "[{\"LTime\":4}]");
        result(EVENTS, 6, "[{\"LTime\":4},{\"Name\":\"é\",\"LTime\":6}]");
        result(EVENTS, 8, "[{\"LTime\":4},{\"Name\":\"é\",\"LTime\":6},{\"LTime\":7},{\"LTime\":8}]");
        agenda.work();

        assertThat(runs).containsExactly("[{\"Name\":\"é\",\"LTime\":6}]", "[{\"LTime\":7},{\"LTime\":8}]");
    }

    @Test
    void aClusterThatStartsOverStartsTheCursorOver() {
        start(EVENTS, 400);
        result(EVENTS, 3, "[{\"LTime\":3}]");
        agenda.work();

        assertThat(runs).hasSize(1);
        assertThat(progress()).isEqualTo(new Progress(3, ""));
    }
}
