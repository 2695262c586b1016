package muster.client.task;

import java.time.Duration;
import java.time.Instant;
import muster.protocol.spec.policy.RestartPolicy;
import org.jspecify.annotations.Nullable;

/** How many restarts a task has used in the interval that began at {@code since}. */
public record RestartBudget(Instant since, int used) {
    private static final double MOST_JITTER = 0.25;

    /**
     * What follows a failure.
     *
     * @param delay how long to wait before the restart, or null if there is to be none
     */
    public record Verdict(RestartBudget left, @Nullable Duration delay, String reason) {}

    /**
     * Uses up one attempt.
     *
     * @param chance from 0 to 1; it lengthens the delay, so that tasks that failed together do not restart together
     */
    public Verdict spend(RestartPolicy policy, Instant now, double chance) {
        Instant end = since.plus(policy.interval());
        RestartBudget left = now.isBefore(end) ? new RestartBudget(since, used + 1) : new RestartBudget(now, 1);
        if (left.used <= policy.attempts()) {
            Duration jitter = Duration.ofMillis((long) (policy.delay().toMillis() * MOST_JITTER * chance));
            return new Verdict(left, policy.delay().plus(jitter), "Restart within policy");
        }
        if (policy.mode() == RestartPolicy.Mode.DELAY) {
            return new Verdict(
                    left, Duration.between(now, left.since.plus(policy.interval())), TaskEvents.ATTEMPTS_EXCEEDED);
        }
        return new Verdict(
                left,
                null,
                policy.attempts() == 0
                        ? "Policy allows no restarts"
                        : "Exceeded allowed attempts %d in interval %s and mode is \"fail\""
                                .formatted(policy.attempts(), TaskEvents.text(policy.interval())));
    }
}
