package muster.scheduler.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import muster.protocol.allocation.RescheduleAttempt;
import muster.protocol.spec.policy.ReschedulePolicy;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private static List<Long> delays(ReschedulePolicy.DelayFunction function, long... secondsRunning) {
        ReschedulePolicy policy =
                new ReschedulePolicy(0, Duration.ZERO, Duration.ofSeconds(5), function, Duration.ofSeconds(30), true);
        List<RescheduleAttempt> history = new ArrayList<>();
        Instant now = Instant.EPOCH;
        for (long running : secondsRunning) {
            now = now.plusSeconds(running);
            Duration delay = new Backoff(policy, history, now).delay();
            now = now.plus(delay);
            history.add(new RescheduleAttempt(now, "allocation", "node", delay));
        }
        return history.stream().map(attempt -> attempt.delay().toSeconds()).toList();
    }

    @Test
    void aConstantDelayStays() {
        assertThat(delays(ReschedulePolicy.DelayFunction.CONSTANT, 1, 1, 1)).containsExactly(5L, 5L, 5L);
    }

    @Test
    void anExponentialDelayDoublesToItsCeilingAndStartsOverAfterALongRun() {
        assertThat(delays(ReschedulePolicy.DelayFunction.EXPONENTIAL, 1, 1, 1, 1, 30, 31, 1))
                .containsExactly(5L, 10L, 20L, 30L, 30L, 5L, 10L);
    }

    @Test
    void aFibonacciDelayAddsTheLastTwo() {
        assertThat(delays(ReschedulePolicy.DelayFunction.FIBONACCI, 1, 1, 1, 1, 1, 1, 31, 1, 1))
                .containsExactly(5L, 5L, 10L, 15L, 25L, 30L, 5L, 5L, 10L);
    }

    @Test
    void onlyAttemptsWithinTheIntervalCount() {
        ReschedulePolicy oncePerMinute = new ReschedulePolicy(
                1,
                Duration.ofMinutes(1),
                Duration.ofSeconds(5),
                ReschedulePolicy.DelayFunction.CONSTANT,
                Duration.ZERO,
                false);
        List<RescheduleAttempt> one =
                List.of(new RescheduleAttempt(Instant.EPOCH, "allocation", "node", Duration.ofSeconds(5)));

        assertThat(new Backoff(oncePerMinute, one, Instant.EPOCH.plusSeconds(59)).allowsAnother())
                .isFalse();
        assertThat(new Backoff(oncePerMinute, one, Instant.EPOCH.plusSeconds(60)).allowsAnother())
                .isTrue();
    }
}
