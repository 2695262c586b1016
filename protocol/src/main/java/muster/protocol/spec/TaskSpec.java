package muster.protocol.spec;

import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;
import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;
import muster.protocol.spec.placement.Affinity;
import muster.protocol.spec.placement.Constraint;
import muster.protocol.spec.placement.Resources;
import muster.protocol.spec.policy.RestartPolicy;
import muster.protocol.spec.policy.Scaling;
import muster.protocol.spec.service.Consul;
import muster.protocol.spec.service.Service;
import muster.protocol.spec.task.Action;
import muster.protocol.spec.task.Artifact;
import muster.protocol.spec.task.CsiPlugin;
import muster.protocol.spec.task.DispatchPayload;
import muster.protocol.spec.task.Lifecycle;
import muster.protocol.spec.task.LogConfig;
import muster.protocol.spec.task.Secret;
import muster.protocol.spec.task.TaskSchedule;
import muster.protocol.spec.task.Template;
import muster.protocol.spec.task.Vault;
import muster.protocol.spec.task.VolumeMount;
import muster.protocol.spec.task.WorkloadIdentity;
import org.jspecify.annotations.Nullable;

/** One program and what it needs. Its restart policy already includes the group's. */
public record TaskSpec(
        @Field(label = true) String name,
        String driver,
        String user,
        @Nullable Lifecycle lifecycle,
        SortedMap<String, ConfigValue> config,
        @Field(hcl = "constraint") List<Constraint> constraints,
        @Field(hcl = "affinity") List<Affinity> affinities,
        SortedMap<String, String> env,
        @Field(hcl = "service") List<Service> services,
        @Field(or = Field.EMPTY_BLOCK) Resources resources,
        @Field(hcl = "restart") RestartPolicy restartPolicy,
        SortedMap<String, String> meta,
        @Field(or = "5s") Duration killTimeout,
        @Field(hcl = "logs", or = Field.EMPTY_BLOCK) LogConfig logConfig,
        @Field(hcl = "artifact") List<Artifact> artifacts,
        @Nullable Vault vault,
        @Nullable Consul consul,
        @Field(hcl = "template") List<Template> templates,
        @Nullable DispatchPayload dispatchPayload,
        @Field(hcl = "volume_mount") List<VolumeMount> volumeMounts,
        @Field(json = "CSIPluginConfig") @Nullable CsiPlugin csiPlugin,
        boolean leader,
        Duration shutdownDelay,
        String killSignal,
        String kind,
        @Field(hcl = "scaling") List<Scaling> scalingPolicies,
        @Field(hcl = Field.NONE) @Nullable WorkloadIdentity identity,
        @Field(hcl = "identity") List<WorkloadIdentity> identities,
        @Field(hcl = "action") List<Action> actions,
        @Nullable TaskSchedule schedule,
        @Field(hcl = "secret") List<Secret> secrets)
        implements Copyable<TaskSpec> {
    /** The default identity, which every task has, and then those that it names. */
    public List<WorkloadIdentity> allIdentities() {
        return Stream.concat(Stream.of(identity == null ? WorkloadIdentity.DEFAULT : identity), identities.stream())
                .toList();
    }
}
