package muster.client.service;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Optional;
import muster.client.discovery.check.Verdict;
import muster.client.service.PlannedService.PlannedCheck;
import muster.protocol.agent.CheckStatus;
import muster.protocol.agent.LocalCheck;
import muster.protocol.spec.service.CheckRestart;
import org.jspecify.annotations.Nullable;

/** How one check of an allocation stands, and what that means for a deployment and for {@code check_restart}. */
final class JobCheck {
    /** Reports are journaled, so they carry less output than the client shows. */
    private static final int REPORTED_OUTPUT = 1024;

    private final PlannedCheck plan;
    private LocalCheck reported;
    private String latestOutput;
    private @Nullable Instant ranAt;
    private @Nullable Instant acceptableSince;
    private int failures;

    /** {@code known} is how an earlier agent left it, or else how it starts. */
    JobCheck(PlannedCheck plan, LocalCheck known, Instant now) {
        this.plan = plan;
        reported = known;
        latestOutput = known.output();
        acceptableSince = isAcceptable() ? now : null;
    }

    PlannedCheck plan() {
        return plan;
    }

    /** With the output of the moment at which it took its status. */
    LocalCheck reported() {
        return reported;
    }

    LocalCheck latest() {
        return reported.with(reported.status(), latestOutput);
    }

    @Nullable
    Instant ranAt() {
        return ranAt;
    }

    /** Since when it has been good enough for a deployment, or empty if it is not. */
    Optional<Instant> acceptableSince() {
        return Optional.ofNullable(acceptableSince);
    }

    /** Returns whether there is news to report: a new status, or the first word on the one that it started with. */
    boolean take(Verdict verdict, Instant now) {
        String output = verdict.output();
        boolean news = verdict.status() != reported.status()
                || (ranAt == null && reported.output().isEmpty());
        ranAt = now;
        latestOutput = output;
        if (news) {
            reported = reported.with(verdict.status(), output.substring(0, Math.min(output.length(), REPORTED_OUTPUT)));
            acceptableSince = isAcceptable() ? requireNonNullElse(acceptableSince, now) : null;
        }
        return news;
    }

    private boolean isAcceptable() {
        return switch (plan.written().onUpdate()) {
            case "ignore" -> true;
            case "ignore_warnings" -> reported.status() != CheckStatus.CRITICAL;
            default -> reported.status() == CheckStatus.PASSING;
        };
    }

    /** Counts the result just taken, and says whether it was one failure too many for tasks started at that time. */
    boolean callsForRestart(Instant tasksStarted, Instant now) {
        CheckRestart rule = plan.written().checkRestart();
        if (rule == null || rule.limit() == 0) {
            return false;
        }
        boolean failing = reported.status() == CheckStatus.CRITICAL
                || (reported.status() == CheckStatus.WARNING && !rule.ignoreWarnings());
        failures = failing && !now.isBefore(tasksStarted.plus(rule.grace())) ? failures + 1 : 0;
        return failures >= rule.limit();
    }
}
