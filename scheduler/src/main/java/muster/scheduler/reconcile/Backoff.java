package muster.scheduler.reconcile;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.RescheduleAttempt;
import muster.protocol.spec.policy.ReschedulePolicy;

/** When a failed allocation is replaced, if it is. */
record Backoff(ReschedulePolicy policy, List<RescheduleAttempt> earlier, Instant failedAt) {
    private static final int ATTEMPTS_KEPT_WHEN_UNLIMITED = 5;

    boolean allowsAnother() {
        return policy.unlimited() || counted().size() < policy.attempts();
    }

    Duration delay() {
        if (earlier.isEmpty()) {
            return policy.delay();
        }
        RescheduleAttempt last = earlier.get(earlier.size() - 1);
        Duration grown = switch (policy.delayFunction()) {
            case CONSTANT -> policy.delay();
            case EXPONENTIAL -> last.delay().multipliedBy(2);
            case FIBONACCI -> nextInFibonacci(last.delay());
        };
        Duration ceiling = policy.maxDelay();
        if (ceiling.isZero() || grown.compareTo(ceiling) <= 0) {
            return grown;
        }
        boolean recovered = Duration.between(last.time(), failedAt).compareTo(ceiling) > 0;
        return recovered ? policy.delay() : ceiling;
    }

    /** The history for the replacement to carry: no longer than the policy needs. */
    List<RescheduleAttempt> historyAfter(Allocation failed, Instant now) {
        List<RescheduleAttempt> history = new ArrayList<>(counted());
        history.add(new RescheduleAttempt(now, failed.id(), failed.nodeId(), delay()));
        return List.copyOf(history);
    }

    private Duration nextInFibonacci(Duration last) {
        Duration beforeLast =
                earlier.size() < 2 ? null : earlier.get(earlier.size() - 2).delay();
        // A delay shorter than the one before it began the series anew.
        return beforeLast == null || beforeLast.compareTo(last) > 0 ? last : last.plus(beforeLast);
    }

    private List<RescheduleAttempt> counted() {
        if (policy.unlimited()) {
            return earlier.subList(Math.max(0, earlier.size() - ATTEMPTS_KEPT_WHEN_UNLIMITED), earlier.size());
        }
        Instant since = failedAt.minus(policy.interval());
        return earlier.stream().filter(attempt -> attempt.time().isAfter(since)).toList();
    }
}
