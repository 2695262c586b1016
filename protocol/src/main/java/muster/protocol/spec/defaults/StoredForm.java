package muster.protocol.spec.defaults;

import java.time.Duration;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.field.Draft;
import muster.protocol.spec.policy.Disconnect;
import muster.protocol.spec.policy.RolloutPace;
import muster.protocol.spec.policy.UpdateStrategy;
import muster.protocol.spec.task.LogConfig;
import muster.protocol.spec.task.WorkloadIdentity;
import org.jspecify.annotations.Nullable;

/** Turns a draft into the specification that is stored, in which each meaning has one spelling. */
public final class StoredForm {
    private StoredForm() {}

    /** Applies defaults and checks nothing. */
    public static JobSpec of(Draft<JobSpec> written) {
        Draft<JobSpec> job = JobDefaults.applied(written);
        if (job.get(JobSpec::priority, 0) == 0) {
            job.set(JobSpec::priority, null);
        }
        job.blocks(JobSpec::groups).forEach(group -> group(job.text(JobSpec::name), group));
        job.setBlock(JobSpec::update, pace(job.as(JobSpec.Written.class).block(JobSpec.Written::update)));
        return job.build();
    }

    private static Draft<RolloutPace> pace(@Nullable Draft<UpdateStrategy> written) {
        UpdateStrategy update = written == null ? null : written.build();
        return update == null || update.maxParallel() <= 0
                ? Draft.empty(RolloutPace.class)
                : Draft.of(new RolloutPace(update.stagger(), update.maxParallel()));
    }

    private static void group(String jobName, Draft<GroupSpec> group) {
        String name = group.text(GroupSpec::name);
        group.setBlock(
                GroupSpec::disconnect,
                Draft.layered(olderDisconnect(group.as(GroupSpec.Written.class)), group.block(GroupSpec::disconnect)));
        group.blocks(GroupSpec::services).forEach(service -> ServiceDefaults.settle(service, jobName, name, ""));
        for (Draft<TaskSpec> task : group.blocks(GroupSpec::tasks)) {
            task.blocks(TaskSpec::services)
                    .forEach(service -> ServiceDefaults.settle(service, jobName, name, task.text(TaskSpec::name)));
            task.forEach(LogConfig.class, StoredForm::logs);
            defaultIdentity(task);
        }
    }

    private static @Nullable Draft<Disconnect> olderDisconnect(Draft<GroupSpec.Written> group) {
        Duration lostAfter = group.get(GroupSpec.Written::maxClientDisconnect);
        Duration stopAfter = group.get(GroupSpec.Written::stopAfterClientDisconnect);
        boolean keep = group.get(GroupSpec.Written::preventRescheduleOnLost, false);
        if (lostAfter == null && stopAfter == null && !keep) {
            return null;
        }
        return Draft.empty(Disconnect.class)
                .set(Disconnect::lostAfter, lostAfter)
                .set(Disconnect::stopOnClientAfter, stopAfter)
                .set(Disconnect::replace, !keep);
    }

    private static void logs(Draft<LogConfig> logs) {
        if (!logs.as(LogConfig.Written.class).get(LogConfig.Written::enabled, true)) {
            logs.set(LogConfig::disabled, true);
        }
    }

    /** Every task has the default identity, so one that asks for nothing more is not kept. */
    private static void defaultIdentity(Draft<TaskSpec> task) {
        Draft<WorkloadIdentity> identity = task.block(TaskSpec::identity);
        if (identity != null) {
            identity.fill(WorkloadIdentity::name, WorkloadIdentity.DEFAULT.name());
            identity.fill(WorkloadIdentity::audience, WorkloadIdentity.DEFAULT.audience());
            if (identity.build().equals(WorkloadIdentity.DEFAULT)) {
                task.setBlock(TaskSpec::identity, null);
            }
        }
    }
}
