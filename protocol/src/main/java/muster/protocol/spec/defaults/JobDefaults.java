package muster.protocol.spec.defaults;

import java.time.Duration;
import java.util.Locale;
import java.util.stream.Stream;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.JobType;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.field.Draft;
import muster.protocol.spec.placement.Resources;
import muster.protocol.spec.policy.MigrateStrategy;
import muster.protocol.spec.policy.ReschedulePolicy;
import muster.protocol.spec.policy.RestartPolicy;
import muster.protocol.spec.policy.Scaling;
import muster.protocol.spec.policy.UpdateStrategy;
import muster.protocol.spec.service.Connect;
import muster.protocol.spec.task.Artifact;
import muster.protocol.spec.task.CsiPlugin;
import muster.protocol.spec.task.Template;
import org.jspecify.annotations.Nullable;

/** The defaults that depend on the job's type, on an enclosing block or on a neighbouring field. */
public final class JobDefaults {
    private static final int CPU_MHZ = 100;

    private final Draft<JobSpec> job;
    private final Draft<JobSpec.Written> handedDown;
    private final JobType type;

    private JobDefaults(Draft<JobSpec> job) {
        this.job = job;
        handedDown = job.as(JobSpec.Written.class);
        type = Stream.of(JobType.values())
                .filter(candidate -> candidate.text().equals(job.text(JobSpec::type)))
                .findFirst()
                .orElse(JobType.SERVICE);
    }

    /** A copy with every default in place: what Nomad calls a canonical job. */
    public static Draft<JobSpec> applied(Draft<JobSpec> written) {
        Draft<JobSpec> job = written.copy();
        new JobDefaults(job).apply();
        return job;
    }

    private void apply() {
        job.fill(JobSpec::id, job.text(JobSpec::name));
        job.fill(JobSpec::name, job.text(JobSpec::id));
        if (!type.runsToCompletion() && !handedDown.has(JobSpec.Written::update)) {
            handedDown.setBlock(JobSpec.Written::update, Draft.empty(UpdateStrategy.class));
        }
        job.blocks(JobSpec::groups).forEach(this::group);
        job.forEach(
                Connect.SidecarTask.class,
                sidecar -> sidecar.setBlock(
                        Connect.SidecarTask::resources, resources(sidecar.block(Connect.SidecarTask::resources))));

        // The job's own copies stay as written.
        Draft<ReschedulePolicy> reschedule = Draft.layered(handedDown.block(JobSpec.Written::reschedule));
        Draft<MigrateStrategy> migrate = Draft.layered(handedDown.block(JobSpec.Written::migrate));
        job.applyDeclaredDefaults();
        handedDown.setBlock(JobSpec.Written::reschedule, reschedule);
        handedDown.setBlock(JobSpec.Written::migrate, migrate);
    }

    private void group(Draft<GroupSpec> group) {
        countAndScaling(group);
        group.setBlock(GroupSpec::update, Draft.layered(updateToHandDown(), group.block(GroupSpec::update)));
        group.setBlock(
                GroupSpec::reschedulePolicy,
                Draft.layered(
                        reschedule(),
                        handedDown.block(JobSpec.Written::reschedule),
                        group.block(GroupSpec::reschedulePolicy)));
        group.setBlock(
                GroupSpec::migrate,
                Draft.layered(
                        type == JobType.SERVICE ? Draft.empty(MigrateStrategy.class) : null,
                        handedDown.block(JobSpec.Written::migrate),
                        group.block(GroupSpec::migrate)));
        group.setBlock(GroupSpec::restartPolicy, Draft.layered(restart(), group.block(GroupSpec::restartPolicy)));
        String baseName = job.text(JobSpec::name) + "-" + group.text(GroupSpec::name);
        group.blocks(GroupSpec::services).forEach(service -> ServiceDefaults.apply(service, baseName));
        group.blocks(GroupSpec::tasks).forEach(task -> task(group, task, baseName));
    }

    /** A stored job without an update block shows one full of zeros, and may be submitted again as shown. */
    private @Nullable Draft<UpdateStrategy> updateToHandDown() {
        Draft<UpdateStrategy> update = handedDown.block(JobSpec.Written::update);
        boolean zeros = update != null
                && Duration.ZERO.equals(update.get(UpdateStrategy::stagger))
                && Duration.ZERO.equals(update.get(UpdateStrategy::healthyDeadline))
                && update.get(UpdateStrategy::maxParallel, 1) == 0;
        return zeros ? null : update;
    }

    private static void countAndScaling(Draft<GroupSpec> group) {
        Draft<Scaling> scaling = group.block(GroupSpec::scaling);
        long least = scaling == null ? 1 : scaling.get(Scaling::min, 1L);
        group.fill(GroupSpec::count, (int) Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, least)));
        if (scaling != null) {
            scaling.fill(Scaling::min, (long) group.get(GroupSpec::count, 1));
        }
    }

    private Draft<RestartPolicy> restart() {
        Draft<RestartPolicy> policy = Draft.empty(RestartPolicy.class);
        return type.runsToCompletion()
                ? policy.set(RestartPolicy::attempts, 3).set(RestartPolicy::interval, Duration.ofHours(24))
                : policy;
    }

    private @Nullable Draft<ReschedulePolicy> reschedule() {
        return switch (type) {
            case SERVICE ->
                Draft.of(new ReschedulePolicy(
                        0,
                        Duration.ZERO,
                        Duration.ofSeconds(30),
                        ReschedulePolicy.DelayFunction.EXPONENTIAL,
                        Duration.ofHours(1),
                        true));
            case BATCH ->
                Draft.of(new ReschedulePolicy(
                        1,
                        Duration.ofHours(24),
                        Duration.ofSeconds(5),
                        ReschedulePolicy.DelayFunction.CONSTANT,
                        Duration.ZERO,
                        false));
            case SYSTEM, SYSBATCH -> null;
        };
    }

    private static void task(Draft<GroupSpec> group, Draft<TaskSpec> task, String baseName) {
        task.setBlock(
                TaskSpec::restartPolicy,
                Draft.layered(group.block(GroupSpec::restartPolicy), task.block(TaskSpec::restartPolicy)));
        task.setBlock(TaskSpec::resources, resources(task.block(TaskSpec::resources)));
        task.blocks(TaskSpec::services)
                .forEach(service -> ServiceDefaults.apply(service, baseName + "-" + task.text(TaskSpec::name)));
        Draft<CsiPlugin> plugin = task.block(TaskSpec::csiPlugin);
        if (plugin != null && Duration.ZERO.equals(plugin.get(CsiPlugin::healthTimeout))) {
            plugin.set(CsiPlugin::healthTimeout, null);
        }
        task.blocks(TaskSpec::artifacts).forEach(JobDefaults::artifact);
        task.blocks(TaskSpec::templates).forEach(JobDefaults::template);
    }

    private static Draft<Resources> resources(@Nullable Draft<Resources> written) {
        Draft<Resources> resources = written == null ? Draft.empty(Resources.class) : written;
        if (resources.get(Resources::cores, 0) == 0) {
            resources.fill(Resources::cpu, CPU_MHZ);
        }
        return resources;
    }

    private static void artifact(Draft<Artifact> artifact) {
        String source = artifact.text(Artifact::source);
        boolean oneFile = artifact.text(Artifact::mode).equals("file");
        artifact.fill(Artifact::destination, "local/" + (oneFile ? source.substring(source.lastIndexOf('/') + 1) : ""));
    }

    private static void template(Draft<Template> template) {
        template.set(
                Template::changeSignal, template.text(Template::changeSignal).toUpperCase(Locale.ROOT));
        if (template.text(Template::changeMode).equals("signal")) {
            template.fill(Template::changeSignal, "SIGHUP");
        }
    }
}
