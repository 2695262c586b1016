package muster.scheduler.reconcile;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.protocol.spec.ConfigValue;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.network.Network;
import muster.protocol.spec.placement.EphemeralDisk;
import muster.protocol.spec.placement.Resources;
import muster.protocol.spec.placement.VolumeRequest;
import muster.protocol.spec.service.Consul;
import muster.protocol.spec.task.Artifact;
import muster.protocol.spec.task.CsiPlugin;
import muster.protocol.spec.task.DispatchPayload;
import muster.protocol.spec.task.Lifecycle;
import muster.protocol.spec.task.Secret;
import muster.protocol.spec.task.Template;
import muster.protocol.spec.task.Vault;
import muster.protocol.spec.task.VolumeMount;
import muster.protocol.spec.task.WorkloadIdentity;
import org.jspecify.annotations.Nullable;

/** What a running group can see of its specification. A change to it needs new allocations; any other is made in place. */
record Footprint(
        SortedMap<String, Task> tasks,
        EphemeralDisk disk,
        List<Network> networks,
        SortedMap<String, VolumeRequest> volumes,
        @Nullable Consul consul) {

    record Task(
            String driver,
            String user,
            @Nullable Lifecycle lifecycle,
            boolean leader,
            SortedMap<String, ConfigValue> config,
            SortedMap<String, String> env,
            SortedMap<String, String> meta,
            Resources resources,
            List<Artifact> artifacts,
            List<Template> templates,
            boolean rendersTemplatesOnRestart,
            boolean logsDisabled,
            @Nullable DispatchPayload payload,
            List<VolumeMount> mounts,
            @Nullable CsiPlugin csiPlugin,
            @Nullable Vault vault,
            @Nullable Consul consul,
            @Nullable WorkloadIdentity identity,
            List<WorkloadIdentity> identities,
            List<Secret> secrets) {}

    static Footprint of(JobSpec job, GroupSpec group) {
        SortedMap<String, Task> tasks = new TreeMap<>();
        group.tasks().forEach(task -> tasks.put(task.name(), of(task, job.combinedMeta(group, task))));
        return new Footprint(tasks, group.ephemeralDisk(), group.networks(), group.volumes(), group.consul());
    }

    private static Task of(TaskSpec task, SortedMap<String, String> meta) {
        return new Task(
                task.driver(),
                task.user(),
                task.lifecycle(),
                task.leader(),
                task.config(),
                task.env(),
                meta,
                task.resources(),
                task.artifacts(),
                task.templates(),
                task.restartPolicy().renderTemplates(),
                task.logConfig().disabled(),
                task.dispatchPayload(),
                task.volumeMounts(),
                task.csiPlugin(),
                task.vault(),
                task.consul(),
                task.identity(),
                task.identities(),
                task.secrets());
    }
}
