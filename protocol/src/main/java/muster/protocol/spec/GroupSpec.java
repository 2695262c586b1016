package muster.protocol.spec;

import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.function.ToLongFunction;
import muster.protocol.spec.field.Also;
import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;
import muster.protocol.spec.network.Network;
import muster.protocol.spec.placement.Affinity;
import muster.protocol.spec.placement.Constraint;
import muster.protocol.spec.placement.EphemeralDisk;
import muster.protocol.spec.placement.Resources;
import muster.protocol.spec.placement.Spread;
import muster.protocol.spec.placement.VolumeRequest;
import muster.protocol.spec.policy.Disconnect;
import muster.protocol.spec.policy.MigrateStrategy;
import muster.protocol.spec.policy.ReschedulePolicy;
import muster.protocol.spec.policy.RestartPolicy;
import muster.protocol.spec.policy.Scaling;
import muster.protocol.spec.policy.UpdateStrategy;
import muster.protocol.spec.service.Consul;
import muster.protocol.spec.service.Service;
import muster.protocol.spec.task.Lifecycle;
import muster.protocol.spec.task.Secret;
import muster.protocol.spec.task.Vault;
import org.jspecify.annotations.Nullable;

/** Tasks that are placed together. Its policies already include what the job hands down. */
@Also(GroupSpec.Written.class)
public record GroupSpec(
        @Field(label = true) String name,
        int count,
        @Field(hcl = "constraint") List<Constraint> constraints,
        @Field(hcl = "affinity") List<Affinity> affinities,
        @Field(hcl = "spread") List<Spread> spreads,
        @Field(hcl = "task") List<TaskSpec> tasks,
        @Field(hcl = "volume") SortedMap<String, VolumeRequest> volumes,
        @Field(hcl = "restart") RestartPolicy restartPolicy,
        @Field(hcl = "reschedule") @Nullable ReschedulePolicy reschedulePolicy,
        @Nullable Disconnect disconnect,
        @Field(or = Field.EMPTY_BLOCK) EphemeralDisk ephemeralDisk,
        @Nullable UpdateStrategy update,
        @Nullable MigrateStrategy migrate,
        @Field(hcl = "network") List<Network> networks,
        SortedMap<String, String> meta,
        @Field(hcl = "service") List<Service> services,
        @Nullable Duration shutdownDelay,
        @Nullable Scaling scaling,
        @Nullable Consul consul)
        implements Copyable<GroupSpec> {

    public @Nullable TaskSpec task(String name) {
        for (TaskSpec task : tasks) {
            if (task.name().equals(name)) {
                return task;
            }
        }
        return null;
    }

    /** The most that its tasks take at once. Those before and after the main ones never run with them. */
    public long peak(ToLongFunction<Resources> amount) {
        long throughout = 0;
        long before = 0;
        long during = 0;
        long after = 0;
        for (TaskSpec task : tasks) {
            long wanted = amount.applyAsLong(task.resources());
            Lifecycle lifecycle = task.lifecycle();
            if (lifecycle == null || lifecycle.hook() == Lifecycle.Hook.POSTSTART) {
                during += wanted;
            } else if (lifecycle.hook() == Lifecycle.Hook.POSTSTOP) {
                after += wanted;
            } else if (lifecycle.sidecar()) {
                throughout += wanted;
            } else {
                before += wanted;
            }
        }
        return throughout + Math.max(during, Math.max(before, after));
    }

    /** Blocks that a group hands down to its tasks, and the older spellings of {@code disconnect}. */
    public record Written(
            @Field(json = Field.NONE) @Nullable Vault vault,
            @Field(hcl = "secret", json = Field.NONE) List<Secret> secrets,
            @Nullable Duration maxClientDisconnect,
            @Nullable Duration stopAfterClientDisconnect,
            @Nullable Boolean preventRescheduleOnLost) {}
}
