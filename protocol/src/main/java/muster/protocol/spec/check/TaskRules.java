package muster.protocol.spec.check;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.field.Copyable.Accessor;
import muster.protocol.spec.placement.EphemeralDisk;
import muster.protocol.spec.placement.Resources;
import muster.protocol.spec.policy.UpdateStrategy;
import muster.protocol.spec.task.Action;
import muster.protocol.spec.task.DispatchPayload;
import muster.protocol.spec.task.LogConfig;
import muster.protocol.text.Durations;

final class TaskRules {
    private static final int LEAST_MEMORY_MB = 10;
    private static final int LONGEST_FILE_NAME = 200;
    private static final List<String> SIGNALS = Stream.of(
                    "ABRT", "ALRM", "BUS", "CHLD", "CONT", "FPE", "HUP", "ILL", "INT", "IO", "IOT", "KILL", "PIPE",
                    "PROF", "QUIT", "SEGV", "STOP", "SYS", "TERM", "TRAP", "TSTP", "TTIN", "TTOU", "URG", "USR1",
                    "USR2", "WINCH", "XCPU", "XFSZ")
            .map(name -> "SIG" + name)
            .toList();

    private TaskRules() {}

    static void task(Place<TaskSpec> at, GroupSpec group, JobSpec job) {
        TaskSpec task = at.value();
        name(at);
        at.required(TaskSpec::driver);
        at.notShorter(TaskSpec::killTimeout, Duration.ZERO);
        at.notShorter(TaskSpec::shutdownDelay, Duration.ZERO);
        killing(at, group);
        IdentityRules.task(at);
        FileRules.task(at);
        at.each(TaskSpec::actions, TaskRules::action);
        at.distinct(TaskSpec::actions, task.actions().stream().map(Action::name));
        at.each(TaskSpec::constraints, PlacementRules::taskConstraint);
        at.each(TaskSpec::affinities, affinity -> PlacementRules.affinity(affinity, job.type()));
        at.block(TaskSpec::resources, TaskRules::resources);
        at.block(TaskSpec::logConfig, logs -> logs(logs, group.ephemeralDisk()));
        if (!task.restartPolicy().equals(group.restartPolicy())) {
            at.block(TaskSpec::restartPolicy, PolicyRules::restart);
        }
        at.block(
                TaskSpec::dispatchPayload,
                payload -> payload.require(
                        staysInside(payload.value().file()),
                        DispatchPayload::file,
                        "must be a path inside the task's directory"));
        task.env().forEach((name, value) -> {
            if (name.isEmpty() || name.contains("=") || (name + value).indexOf(0) >= 0) {
                at.error(
                        TaskSpec::env,
                        Wording.quote(name)
                                + " cannot be set: a name is not empty and holds no \"=\", and neither name nor value a null character");
            }
        });
        DriverRules.task(at, group);
    }

    /** The name becomes a directory beside {@code alloc}, and the start of log files' names. */
    private static void name(Place<TaskSpec> at) {
        String name = at.value().name();
        at.required(TaskSpec::name);
        at.require(
                name.chars().noneMatch(c -> c == '/' || c == '\\' || c == 0),
                TaskSpec::name,
                "must not hold slashes or a null character");
        at.require(!List.of("alloc", ".", "..").contains(name), TaskSpec::name, Wording.quote(name) + " is reserved");
        at.require(
                name.getBytes(StandardCharsets.UTF_8).length <= LONGEST_FILE_NAME,
                TaskSpec::name,
                "must be at most " + LONGEST_FILE_NAME + " bytes long");
    }

    private static void action(Place<Action> at) {
        at.require(
                at.value().name().matches("[^\\x00\\s]{1,128}"),
                Action::name,
                "must be 1 to 128 characters, without spaces");
        at.required(Action::command);
    }

    static <R extends Record> void signal(Place<R> at, Accessor<R, String> field) {
        String written = field.present(at.value());
        String upper = written.toUpperCase(Locale.ROOT);
        String signal = upper.isEmpty() || upper.startsWith("SIG") ? upper : "SIG" + upper;
        at.require(
                signal.isEmpty() || SIGNALS.contains(signal),
                field,
                Wording.quote(written) + " is no signal" + Wording.suggestion(signal, SIGNALS));
    }

    private static void killing(Place<TaskSpec> at, GroupSpec group) {
        signal(at, TaskSpec::killSignal);
        UpdateStrategy update = group.update();
        if (update != null
                && !update.progressDeadline().isZero()
                && at.value().killTimeout().compareTo(update.progressDeadline()) > 0) {
            at.error(
                    TaskSpec::killTimeout,
                    "must not exceed the group's progress_deadline of " + Durations.format(update.progressDeadline()));
        }
    }

    private static void resources(Place<Resources> at) {
        Resources resources = at.value();
        at.atLeast(Resources::cores, 0);
        if (resources.cores() > 0) {
            at.require(resources.cpu() == 0, Resources::cpu, "cannot be set together with cores");
        } else {
            at.atLeast(Resources::cpu, 1);
        }
        at.atLeast(Resources::memoryMb, LEAST_MEMORY_MB);
        // 0 is no maximum of its own, and -1 no limit at all.
        if (resources.memoryMaxMb() != 0 && resources.memoryMaxMb() != -1) {
            at.atLeast(Resources::memoryMaxMb, resources.memoryMb());
        }
        at.between(Resources::secretsMb, 0, Math.max(0, resources.memoryMb()));

        at.each(Resources::networks, GroupRules::network);
        at.distinct(Resources::networks, GroupRules.portLabels(resources.networks()));
    }

    private static void logs(Place<LogConfig> at, EphemeralDisk disk) {
        at.atLeast(LogConfig::maxFiles, 1);
        at.atLeast(LogConfig::maxFileSizeMb, 1);
        long totalMb = (long) at.value().maxFiles() * at.value().maxFileSizeMb();
        if (totalMb >= disk.sizeMb()) {
            at.error("may take %d MB, which must be less than the group's ephemeral_disk size of %d MB"
                    .formatted(totalMb, disk.sizeMb()));
        }
    }

    /** Whether a path that starts one level down goes no higher than that level's parent. */
    static boolean staysInside(String path) {
        int depth = 1;
        for (String step : path.split("/", -1)) {
            depth += step.equals("..") ? -1 : step.isEmpty() || step.equals(".") ? 0 : 1;
            if (depth < 0) {
                return false;
            }
        }
        return path.indexOf(0) < 0;
    }
}
