package muster.client.task;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import muster.protocol.spec.policy.RestartPolicy;
import org.junit.jupiter.api.Test;

class RestartBudgetTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final Duration DELAY = Duration.ofSeconds(8);
    private static final RestartPolicy FAIL =
            new RestartPolicy(Duration.ofMinutes(1), 2, DELAY, RestartPolicy.Mode.FAIL, false);

    @Test
    void jitterAddsAtMostAQuarter() {
        assertThat(new RestartBudget(START, 0).spend(FAIL, START, 0).delay()).isEqualTo(DELAY);
        assertThat(new RestartBudget(START, 1).spend(FAIL, START, 1).delay()).isEqualTo(Duration.ofSeconds(10));
    }

    @Test
    void attemptsRunOutWithinTheIntervalAndReturnAfterIt() {
        RestartBudget spent = new RestartBudget(START, 2);

        RestartBudget.Verdict within = spent.spend(FAIL, START.plusSeconds(59), 0);
        assertThat(within.delay()).isNull();
        assertThat(within.reason()).isEqualTo("Exceeded allowed attempts 2 in interval 1m0s and mode is \"fail\"");
        assertThat(spent.spend(FAIL, START.plusSeconds(60), 0).left())
                .isEqualTo(new RestartBudget(START.plusSeconds(60), 1));
    }

    @Test
    void delayModeWaitsForTheNextInterval() {
        RestartPolicy policy = FAIL.with(RestartPolicy::mode, RestartPolicy.Mode.DELAY);

        assertThat(new RestartBudget(START, 2)
                        .spend(policy, START.plusSeconds(20), 0)
                        .delay())
                .isEqualTo(Duration.ofSeconds(40));
    }
}
