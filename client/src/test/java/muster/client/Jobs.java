package muster.client;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.policy.RestartPolicy;
import muster.protocol.spec.task.Lifecycle;

/** Jobs of shell tasks that are not restarted unless a test says so. */
public final class Jobs {
    public static final String IDLE = "while :; do sleep 0.05; done";

    private Jobs() {}

    public static TaskSpec task(String script) {
        return task("main", script);
    }

    public static TaskSpec task(String name, String script) {
        return SampleJobs.task(SampleJobs.withCommand(SampleJobs.batch("any", 1), "/bin/sh", "-c", script))
                .with(TaskSpec::name, name)
                .with(TaskSpec::restartPolicy, restarts(0));
    }

    public static TaskSpec hook(String name, Lifecycle.Hook hook, boolean sidecar, String script) {
        return task(name, script).with(TaskSpec::lifecycle, new Lifecycle(hook, sidecar));
    }

    public static RestartPolicy restarts(int attempts) {
        return new RestartPolicy(
                Duration.ofMinutes(10), attempts, Duration.ofMillis(1), RestartPolicy.Mode.FAIL, false);
    }

    public static JobSpec batch(TaskSpec... tasks) {
        return with(SampleJobs.batch("job-" + UUID.randomUUID(), 1), tasks);
    }

    public static JobSpec service(TaskSpec... tasks) {
        return with(SampleJobs.service("job-" + UUID.randomUUID(), 1), tasks);
    }

    private static JobSpec with(JobSpec job, TaskSpec... tasks) {
        return SampleJobs.editGroup(job, group -> group.with(GroupSpec::tasks, List.of(tasks)));
    }

    /** Ends once the allocation's shared folder has a file of this name. */
    public static String awaiting(String file) {
        return "until [ -e $NOMAD_ALLOC_DIR/" + file + " ]; do sleep 0.02; done";
    }
}
