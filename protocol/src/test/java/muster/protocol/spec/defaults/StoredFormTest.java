package muster.protocol.spec.defaults;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.JobType;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.field.Draft;
import muster.protocol.spec.placement.Resources;
import muster.protocol.spec.policy.Disconnect;
import muster.protocol.spec.policy.RestartPolicy;
import muster.protocol.spec.policy.Scaling;
import muster.protocol.spec.policy.UpdateStrategy;
import muster.protocol.spec.service.Check;
import muster.protocol.spec.service.CheckRestart;
import muster.protocol.spec.service.Service;
import muster.protocol.spec.task.LogConfig;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StoredFormTest {
    private final Draft<JobSpec> job = Draft.empty(JobSpec.class).set(JobSpec::id, "j");
    private final Draft<GroupSpec> group = Draft.empty(GroupSpec.class).set(GroupSpec::name, SampleJobs.GROUP);
    private final Draft<TaskSpec> task = Draft.empty(TaskSpec.class)
            .set(TaskSpec::name, SampleJobs.TASK)
            .set(TaskSpec::driver, "raw_exec")
            .set(TaskSpec::config, SampleJobs.task(SampleJobs.system("j")).config());

    @BeforeEach
    void nest() {
        job.setBlocks(JobSpec::groups, List.of(group));
        group.setBlocks(GroupSpec::tasks, List.of(task));
    }

    @ParameterizedTest
    @EnumSource(JobType.class)
    void aBareJobGetsTheDefaultsOfItsType(JobType type) {
        JobSpec expected = switch (type) {
            case SERVICE -> SampleJobs.service("j", 1);
            case BATCH -> SampleJobs.batch("j", 1);
            case SYSTEM -> SampleJobs.system("j");
            case SYSBATCH -> SampleJobs.sysbatch("j");
        };

        assertThat(StoredForm.of(job.set(JobSpec::type, type))).isEqualTo(expected);
    }

    @Test
    void aGroupsUpdateOverridesTheJobsFieldByFieldEvenWithAZero() {
        job.as(JobSpec.Written.class)
                .setBlock(
                        JobSpec.Written::update,
                        Draft.empty(UpdateStrategy.class)
                                .set(UpdateStrategy::maxParallel, 3)
                                .set(UpdateStrategy::canary, 2));
        group.setBlock(GroupSpec::update, Draft.empty(UpdateStrategy.class).set(UpdateStrategy::canary, 0));

        assertThat(storedGroup().update()).isEqualTo(SampleJobs.UPDATE.with(UpdateStrategy::maxParallel, 3));
    }

    @Test
    void aTasksRestartPolicyOverridesTheGroupsFieldByField() {
        group.setBlock(
                GroupSpec::restartPolicy, Draft.empty(RestartPolicy.class).set(RestartPolicy::attempts, 5));
        task.setBlock(
                TaskSpec::restartPolicy,
                Draft.empty(RestartPolicy.class).set(RestartPolicy::delay, Duration.ofSeconds(1)));

        assertThat(storedGroup().restartPolicy().delay()).hasSeconds(15);
        assertThat(storedTask().restartPolicy())
                .isEqualTo(new RestartPolicy(
                        Duration.ofMinutes(30), 5, Duration.ofSeconds(1), RestartPolicy.Mode.FAIL, false));
    }

    @Test
    void theCountStartsAtTheScalingMinimum() {
        group.setBlock(GroupSpec::scaling, Draft.empty(Scaling.class).set(Scaling::min, 4L));

        assertThat(storedGroup().count()).isEqualTo(4);
    }

    @Test
    void wholeCoresTakeThePlaceOfTheDefaultCpu() {
        task.setBlock(TaskSpec::resources, Draft.empty(Resources.class).set(Resources::cores, 2));

        assertThat(storedTask().resources().cpu()).isZero();
    }

    @Test
    void olderSpellingsMeanWhatTheirSuccessorsDo() {
        group.as(GroupSpec.Written.class).set(GroupSpec.Written::maxClientDisconnect, Duration.ofHours(1));
        Draft<LogConfig> logs = Draft.empty(LogConfig.class);
        logs.as(LogConfig.Written.class).set(LogConfig.Written::enabled, false);
        task.setBlock(TaskSpec::logConfig, logs);

        assertThat(storedGroup().disconnect())
                .isEqualTo(new Disconnect(Duration.ofHours(1), true, Disconnect.Reconcile.BEST_SCORE, null));
        assertThat(storedTask().logConfig().disabled()).isTrue();
    }

    @Test
    void aServiceIsNamedAfterItsPlaceAndHandsItsRestartRuleToItsChecks() {
        Draft<Service> service = Draft.empty(Service.class).set(Service::name, "${BASE}-admin");
        service.setBlock(Service::checkRestart, Draft.empty(CheckRestart.class).set(CheckRestart::limit, 3));
        service.setBlocks(Service::checks, List.of(Draft.empty(Check.class)));
        task.setBlocks(TaskSpec::services, List.of(Draft.empty(Service.class), service));

        List<Service> services = storedTask().services();

        assertThat(services).extracting(Service::name).containsExactly("j-app-main", "j-app-main-admin");
        assertThat(services.get(1).checks().get(0).checkRestart())
                .isEqualTo(new CheckRestart(3, Duration.ofSeconds(1), false));
    }

    @Test
    void theDraftIsLeftAsWritten() {
        StoredForm.of(job);

        assertThat(group.has(GroupSpec::count)).isFalse();
    }

    private GroupSpec storedGroup() {
        return SampleJobs.group(StoredForm.of(job));
    }

    private TaskSpec storedTask() {
        return SampleJobs.task(StoredForm.of(job));
    }
}
