package muster.client.allocation;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import muster.client.task.Role;
import muster.client.task.TaskEvents;
import muster.client.task.TaskProgress.Stage;
import muster.client.task.Work;
import muster.protocol.spec.JobType;
import muster.protocol.spec.policy.MigrateStrategy;
import muster.protocol.spec.policy.UpdateStrategy;

/** Judges an allocation by its tasks and checks, for a deployment or, without one, for the drain that moved it here. */
record HealthRule(Duration minHealthyTime, Duration deadline, boolean byChecks) {

    sealed interface Finding {}

    record Healthy() implements Finding {}

    record Unhealthy(String reason) implements Finding {}

    /** Unless a task changes before then. */
    record Undecided(Instant until) implements Finding {}

    /** Empty if nobody waits for this allocation's health, or if a user is to judge it. */
    static Optional<HealthRule> of(Work work) {
        UpdateStrategy update = work.group().update();
        MigrateStrategy migrate = work.group().migrate();
        if (work.allocation().assignment().deploymentId() != null) {
            return update == null || update.healthCheck() == UpdateStrategy.HealthCheck.MANUAL
                    ? Optional.empty()
                    : Optional.of(new HealthRule(
                            update.minHealthyTime(),
                            update.healthyDeadline(),
                            update.healthCheck() == UpdateStrategy.HealthCheck.CHECKS));
        }
        return migrate == null || work.job().type() != JobType.SERVICE
                ? Optional.empty()
                : Optional.of(new HealthRule(
                        migrate.minHealthyTime(),
                        migrate.healthyDeadline(),
                        migrate.healthCheck() == UpdateStrategy.HealthCheck.CHECKS));
    }

    /** @param since when the watch began; time that the tasks ran before it does not count */
    Finding judge(TaskOrder order, Optional<Instant> checksGoodSince, Instant since, Instant now) {
        if (order.working().anyMatch(TaskOrder.Task::failed)) {
            return new Unhealthy("Unhealthy because of failed task");
        }
        Instant last = since.plus(deadline);
        boolean tasksUp = order.working().allMatch(HealthRule::isUp);
        Optional<Instant> good = byChecks ? checksGoodSince : Optional.of(since);
        if (tasksUp && good.isPresent()) {
            Instant proven = order.working()
                    .map(task -> requireNonNullElse(task.progress().state().startedAt(), since))
                    .reduce(
                            good.filter(since::isBefore).orElse(since),
                            (first, second) -> first.isAfter(second) ? first : second)
                    .plus(minHealthyTime);
            if (!proven.isAfter(last)) {
                return now.isBefore(proven) ? new Undecided(proven) : new Healthy();
            }
        }
        return now.isBefore(last)
                ? new Undecided(last)
                : new Unhealthy("%s for min_healthy_time of %s by healthy_deadline of %s"
                        .formatted(
                                tasksUp
                                                && good.filter(time -> !time.isAfter(since))
                                                        .isEmpty()
                                        ? "Checks not passing"
                                        : "Task not running",
                                TaskEvents.text(minHealthyTime),
                                TaskEvents.text(deadline)));
    }

    private static boolean isUp(TaskOrder.Task task) {
        boolean ephemeral = task.role() == Role.PRESTART || task.role() == Role.POSTSTART;
        return task.cleared() && (ephemeral || task.is(Stage.RUNNING));
    }
}
