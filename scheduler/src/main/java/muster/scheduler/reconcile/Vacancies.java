package muster.scheduler.reconcile;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.DesiredStatus;
import muster.protocol.allocation.TaskState;
import muster.protocol.allocation.Transition;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.Trigger;
import muster.protocol.job.JobVersion;
import muster.protocol.node.Node;
import muster.protocol.node.NodeStatus;
import muster.protocol.spec.policy.Disconnect;
import muster.protocol.spec.policy.ReschedulePolicy;
import org.jspecify.annotations.Nullable;

/** Decides whether, and after which allocation, a slot without a holder is filled. */
record Vacancies(Situation situation, JobVersion wanted, Gate gate, Needs needs) {

    /** Null if the slot stays empty for now. */
    @Nullable
    Succession fill(Slot slot) {
        if (slot.others().stream().anyMatch(this::mustNotBeDoubled)) {
            return null;
        }
        Allocation last = slot.lastOccupant(situation);
        if (last == null) {
            return Succession.NONE;
        }
        if (last.isLive()) {
            Instant due = situation.standInTime(last);
            return due != null && situation.hasCome(due, last, Trigger.NODE_UPDATE) ? Succession.after(last) : null;
        }
        if (last.desire().status() != DesiredStatus.RUN) {
            return afterStop(last);
        }
        boolean outdated = !last.version().equals(wanted.ref());
        if (wanted.spec().type().runsToCompletion()) {
            if (outdated) {
                return Succession.NONE;
            }
            if (last.clientStatus() == ClientStatus.COMPLETE) {
                return null;
            }
        }
        return outdated && !gate.holding() ? Succession.stopping(last, StopReason.UPDATED) : afterFailure(last);
    }

    /** An allocation that ended by itself stays wanted until it has a successor. This closes those that have one. */
    void closeReplaced(Slot slot) {
        if (wanted.spec().type().runsToCompletion() || slot.others().isEmpty()) {
            return;
        }
        Allocation last = slot.holder() == null ? slot.lastOccupant(situation) : null;
        for (Allocation other : slot.others()) {
            if (!other.isLive() && (last == null || !last.id().equals(other.id()))) {
                needs.stop(other, StopReason.RESCHEDULED);
            }
        }
    }

    private boolean mustNotBeDoubled(Allocation allocation) {
        Disconnect disconnect =
                allocation.isLive() ? situation.groupOf(allocation).disconnect() : null;
        return disconnect != null && !disconnect.replace();
    }

    private @Nullable Succession afterStop(Allocation last) {
        if (StopReason.RESCHEDULED.ended(last)) {
            // A plan stopped it and did not get as far as the successor.
            return rescheduling(last);
        }
        if (StopReason.MIGRATED.ended(last)
                && wanted.spec().type().runsToCompletion()
                && last.version().equals(wanted.ref())) {
            return null;
        }
        return mayStillRun(last) ? null : Succession.after(last);
    }

    /** A client that is cut off stops such an allocation by itself, so the successor waits for that. */
    private boolean mayStillRun(Allocation last) {
        Disconnect disconnect = situation.groupOf(last).disconnect();
        Duration patience = disconnect == null ? null : disconnect.stopOnClientAfter();
        Node node = situation.nodeOf(last);
        return patience != null
                && last.clientStatus() == ClientStatus.LOST
                && node.status() != NodeStatus.READY
                && !situation.reached(node.statusSince().plus(patience), last, Trigger.NODE_UPDATE, needs);
    }

    private @Nullable Succession afterFailure(Allocation failed) {
        Transition asked = failed.desire().transition();
        if (asked == Transition.FORCE_RESCHEDULE || asked == Transition.REPLACE) {
            return rescheduling(failed);
        }
        if (gate.halted() && failed.version().equals(wanted.ref())) {
            return null;
        }
        if (wanted.spec().type().runsOnEveryNode()) {
            return isFreshChance() ? Succession.stopping(failed, StopReason.RESCHEDULED) : null;
        }
        Backoff backoff = backoff(failed);
        boolean due = backoff != null
                && backoff.allowsAnother()
                && situation.reached(backoff.failedAt().plus(backoff.delay()), failed, Trigger.ALLOC_RESCHEDULE, needs);
        return due ? rescheduling(failed) : null;
    }

    /** With no policy to slow it, a job on every node would fail in a loop if each failure led to a replacement. */
    private boolean isFreshChance() {
        Evaluation evaluation = situation.evaluation();
        return evaluation != null
                && (evaluation.trigger() == Trigger.JOB_REGISTER || evaluation.trigger() == Trigger.NODE_UPDATE);
    }

    private Succession rescheduling(Allocation failed) {
        Backoff backoff = backoff(failed);
        return new Succession(
                failed,
                failed.desire().status() == DesiredStatus.RUN ? StopReason.RESCHEDULED : null,
                backoff == null ? List.of() : backoff.historyAfter(failed, situation.now()));
    }

    private @Nullable Backoff backoff(Allocation failed) {
        ReschedulePolicy policy = situation.groupOf(failed).reschedulePolicy();
        // The client's clock may run ahead; the failure cannot be later than its report.
        Instant reported = situation.stampOf(failed).modifyTime();
        Instant failedAt = failed.report().tasks().values().stream()
                .map(TaskState::finishedAt)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .filter(reported::isAfter)
                .orElse(reported);
        return policy == null ? null : new Backoff(policy, failed.placement().reschedules(), failedAt);
    }
}
