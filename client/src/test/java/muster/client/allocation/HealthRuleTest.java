package muster.client.allocation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import muster.client.task.RestartBudget;
import muster.client.task.Role;
import muster.client.task.TaskProgress;
import muster.client.task.TaskProgress.Stage;
import muster.client.task.Work;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.Assignment;
import muster.protocol.allocation.ClientReport;
import muster.protocol.allocation.Desire;
import muster.protocol.allocation.TaskState;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.job.VersionRef;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.policy.UpdateStrategy;
import org.junit.jupiter.api.Test;

class HealthRuleTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final HealthRule RULE = new HealthRule(Duration.ofSeconds(10), Duration.ofSeconds(60), true);

    private static TaskOrder.Task task(Role role, Stage stage, int startedSecond) {
        TaskState state = new TaskState(
                TaskState.Phase.RUNNING, false, 0, START.plusSeconds(startedSecond), null, null, List.of());
        return new TaskOrder.Task(
                role.name(),
                role,
                false,
                new TaskProgress(state, stage, TaskProgress.Intent.RUN, 1, new RestartBudget(START, 0), START, null));
    }

    private static HealthRule.Finding at(int second, TaskOrder.Task... tasks) {
        return RULE.judge(new TaskOrder(List.of(tasks)), Optional.of(Instant.EPOCH), START, START.plusSeconds(second));
    }

    @Test
    void theClockRunsFromTheLatestStart() {
        TaskOrder.Task[] tasks = {task(Role.MAIN, Stage.RUNNING, 5), task(Role.PRESTART_SIDECAR, Stage.RUNNING, 1)};

        assertThat(at(14, tasks)).isEqualTo(new HealthRule.Undecided(START.plusSeconds(15)));
        assertThat(at(15, tasks)).isEqualTo(new HealthRule.Healthy());
    }

    @Test
    void checksMustHavePassedForTheWholeTimeUnlessOnlyTasksCount() {
        TaskOrder up = new TaskOrder(List.of(task(Role.MAIN, Stage.RUNNING, 0)));
        Instant end = START.plusSeconds(60);

        assertThat(RULE.judge(up, Optional.of(START.plusSeconds(20)), START, START.plusSeconds(29)))
                .isEqualTo(new HealthRule.Undecided(START.plusSeconds(30)));
        assertThat(RULE.judge(up, Optional.empty(), START, end)).asString().contains("Checks not passing");
        assertThat(new HealthRule(RULE.minHealthyTime(), RULE.deadline(), false)
                        .judge(up, Optional.empty(), START, end))
                .isEqualTo(new HealthRule.Healthy());
    }

    @Test
    void timeBeforeTheWatchDoesNotCount() {
        assertThat(at(9, task(Role.MAIN, Stage.RUNNING, -100)))
                .isEqualTo(new HealthRule.Undecided(START.plusSeconds(10)));
    }

    @Test
    void finishedHooksAndPoststopTasksAreNoObstacle() {
        assertThat(at(
                        10,
                        task(Role.PRESTART, Stage.DEAD, 0),
                        task(Role.MAIN, Stage.RUNNING, 0),
                        task(Role.POSTSTOP, Stage.WAITING, 0)))
                .isEqualTo(new HealthRule.Healthy());
    }

    @Test
    void aTaskThatIsDownOrCameUpTooLateMissesTheDeadline() {
        for (TaskOrder.Task task : List.of(task(Role.MAIN, Stage.BACKING_OFF, 0), task(Role.MAIN, Stage.RUNNING, 55))) {
            assertThat(at(59, task)).isEqualTo(new HealthRule.Undecided(START.plusSeconds(60)));
            assertThat(at(60, task)).isInstanceOf(HealthRule.Unhealthy.class);
        }
    }

    @Test
    void manualHealthIsLeftToTheUser() {
        JobSpec job = SampleJobs.withUpdate(
                SampleJobs.service("web", 1),
                update -> update.with(UpdateStrategy::healthCheck, UpdateStrategy.HealthCheck.MANUAL));
        JobVersion version =
                new JobVersion(new VersionRef(JobId.of(job), "one", 0), job, START, false, false, null, null, null);
        Allocation allocation = new Allocation(
                "id",
                "node",
                SampleJobs.GROUP,
                0,
                new Assignment(version.ref(), "evaluation", "rollout", false),
                SampleNodes.allocation("id", version, "node", 0).placement(),
                Desire.RUN,
                ClientReport.NONE);

        assertThat(HealthRule.of(new Work(allocation, version))).isEmpty();
    }
}
