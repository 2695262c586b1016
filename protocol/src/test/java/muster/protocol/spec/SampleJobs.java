package muster.protocol.spec;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import muster.protocol.spec.network.Network;
import muster.protocol.spec.network.Port;
import muster.protocol.spec.placement.Constraint;
import muster.protocol.spec.placement.EphemeralDisk;
import muster.protocol.spec.placement.Resources;
import muster.protocol.spec.policy.MigrateStrategy;
import muster.protocol.spec.policy.ReschedulePolicy;
import muster.protocol.spec.policy.RestartPolicy;
import muster.protocol.spec.policy.RolloutPace;
import muster.protocol.spec.policy.UpdateStrategy;
import muster.protocol.spec.task.LogConfig;
import org.pcollections.TreePMap;

/**
 * Jobs with Nomad's defaults, of one group {@value #GROUP} and one raw_exec task {@value #TASK}. Vary any field with
 * {@code with}: {@code editTask(job, task -> task.with(TaskSpec::user, "nobody"))}.
 */
public final class SampleJobs {
    public static final String GROUP = "app";
    public static final String TASK = "main";

    public static final UpdateStrategy UPDATE = new UpdateStrategy(
            Duration.ofSeconds(30),
            1,
            UpdateStrategy.HealthCheck.CHECKS,
            Duration.ofSeconds(10),
            Duration.ofMinutes(5),
            Duration.ofMinutes(10),
            0,
            false,
            false);

    private SampleJobs() {}

    public static JobSpec service(String id, int count) {
        return job(id, JobType.SERVICE, count);
    }

    public static JobSpec batch(String id, int count) {
        return job(id, JobType.BATCH, count);
    }

    public static JobSpec system(String id) {
        return job(id, JobType.SYSTEM, 1);
    }

    public static JobSpec sysbatch(String id) {
        return job(id, JobType.SYSBATCH, 1);
    }

    public static JobSpec periodic(String id, String cron) {
        return batch(id, 1).with(JobSpec::periodic, new Periodic(true, cron, List.of(), "cron", false, "UTC"));
    }

    public static GroupSpec group(JobSpec job) {
        return job.groups().get(0);
    }

    public static TaskSpec task(JobSpec job) {
        return group(job).tasks().get(0);
    }

    /** Changes every group. */
    public static JobSpec editGroup(JobSpec job, UnaryOperator<GroupSpec> change) {
        return job.with(JobSpec::groups, job.groups().stream().map(change).toList());
    }

    /** Changes every task. */
    public static JobSpec editTask(JobSpec job, UnaryOperator<TaskSpec> change) {
        return editGroup(
                job,
                group -> group.with(
                        GroupSpec::tasks, group.tasks().stream().map(change).toList()));
    }

    public static JobSpec withResources(JobSpec job, int cpu, int memoryMb) {
        return editTask(
                job,
                task -> task.with(
                        TaskSpec::resources,
                        task.resources().with(Resources::cpu, cpu).with(Resources::memoryMb, memoryMb)));
    }

    public static JobSpec withCommand(JobSpec job, String command, String... args) {
        return editTask(job, task -> task.with(TaskSpec::config, command(command, args)));
    }

    public static JobSpec withEnv(JobSpec job, String name, String value) {
        return editTask(
                job, task -> task.with(TaskSpec::env, TreePMap.from(task.env()).plus(name, value)));
    }

    public static JobSpec withConstraints(JobSpec job, Constraint... constraints) {
        return job.with(JobSpec::constraints, List.of(constraints));
    }

    public static JobSpec withUpdate(JobSpec job, UnaryOperator<UpdateStrategy> change) {
        return editGroup(
                job,
                group -> group.with(
                        GroupSpec::update, change.apply(Objects.requireNonNullElse(group.update(), UPDATE))));
    }

    public static JobSpec withPorts(JobSpec job, Port... ports) {
        List<Port> reserved = Stream.of(ports).filter(port -> port.value() > 0).toList();
        List<Port> dynamic = Stream.of(ports).filter(port -> port.value() == 0).toList();
        Network network = new Network("", "", "", "", null, reserved, dynamic, "", 0, null);
        return editGroup(job, group -> group.with(GroupSpec::networks, List.of(network)));
    }

    /** A static port, or a dynamic one if {@code number} is 0. */
    public static Port port(String label, int number) {
        return new Port(label, number, 0, "default", false);
    }

    /** Adds a copy of the first group under another name. */
    public static JobSpec plusGroup(JobSpec job, String name, int count) {
        GroupSpec added = group(job).with(GroupSpec::name, name).with(GroupSpec::count, count);
        return job.with(
                JobSpec::groups,
                Stream.concat(job.groups().stream(), Stream.of(added)).toList());
    }

    private static SortedMap<String, ConfigValue> command(String command, String... args) {
        return TreePMap.from(Map.of("command", ConfigValue.of(command), "args", ConfigValue.of(List.of(args))));
    }

    private static JobSpec job(String id, JobType type, int count) {
        boolean batch = type.runsToCompletion();
        RestartPolicy restart = new RestartPolicy(
                batch ? Duration.ofHours(24) : Duration.ofMinutes(30),
                batch ? 3 : 2,
                Duration.ofSeconds(15),
                RestartPolicy.Mode.FAIL,
                false);
        ReschedulePolicy reschedule = type.runsOnEveryNode()
                ? null
                : batch
                        ? new ReschedulePolicy(
                                1,
                                Duration.ofHours(24),
                                Duration.ofSeconds(5),
                                ReschedulePolicy.DelayFunction.CONSTANT,
                                Duration.ZERO,
                                false)
                        : new ReschedulePolicy(
                                0,
                                Duration.ZERO,
                                Duration.ofSeconds(30),
                                ReschedulePolicy.DelayFunction.EXPONENTIAL,
                                Duration.ofHours(1),
                                true);
        MigrateStrategy migrate = type != JobType.SERVICE
                ? null
                : new MigrateStrategy(
                        1, UpdateStrategy.HealthCheck.CHECKS, Duration.ofSeconds(10), Duration.ofMinutes(5));
        TaskSpec task = new TaskSpec(
                TASK,
                "raw_exec",
                "",
                null,
                command("/bin/sleep", "3600"),
                List.of(),
                List.of(),
                TreePMap.empty(),
                List.of(),
                new Resources(100, 0, 300, 0, 0, List.of(), List.of(), null, 0, 0),
                restart,
                TreePMap.empty(),
                Duration.ofSeconds(5),
                new LogConfig(10, 10, false),
                List.of(),
                null,
                null,
                List.of(),
                null,
                List.of(),
                null,
                false,
                Duration.ZERO,
                "",
                "",
                List.of(),
                null,
                List.of(),
                List.of(),
                null,
                List.of());
        GroupSpec group = new GroupSpec(
                GROUP,
                count,
                List.of(),
                List.of(),
                List.of(),
                List.of(task),
                TreePMap.empty(),
                restart,
                reschedule,
                null,
                new EphemeralDisk(false, false, 300),
                batch ? null : UPDATE,
                migrate,
                List.of(),
                TreePMap.empty(),
                List.of(),
                null,
                null,
                null);
        return new JobSpec(
                id,
                "default",
                id,
                type,
                50,
                "global",
                false,
                List.of("*"),
                "default",
                List.of(),
                List.of(),
                List.of(),
                List.of(group),
                new RolloutPace(batch ? Duration.ZERO : UPDATE.stagger(), batch ? 0 : 1),
                null,
                null,
                null,
                TreePMap.empty(),
                null);
    }
}
