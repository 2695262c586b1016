package muster.protocol.spec;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import muster.protocol.spec.field.Also;
import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;
import muster.protocol.spec.placement.Affinity;
import muster.protocol.spec.placement.Constraint;
import muster.protocol.spec.placement.Spread;
import muster.protocol.spec.policy.MigrateStrategy;
import muster.protocol.spec.policy.ReschedulePolicy;
import muster.protocol.spec.policy.RolloutPace;
import muster.protocol.spec.policy.UpdateStrategy;
import muster.protocol.spec.task.Secret;
import muster.protocol.spec.task.Vault;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** What a user wrote in a job, with defaults applied. Two equal specifications mean an unchanged job. */
@Also(JobSpec.Written.class)
public record JobSpec(
        @Field(json = "ID", label = true) String id,
        @Field(or = "default") String namespace,
        String name,
        @Field(or = "service") JobType type,
        @Field(or = "50") int priority,
        @Field(or = "global") String region,
        boolean allAtOnce,
        @Field(or = "*", unset = true) List<String> datacenters,
        @Field(or = "default", unset = true) String nodePool,
        @Field(hcl = "constraint") List<Constraint> constraints,
        @Field(hcl = "affinity") List<Affinity> affinities,
        @Field(hcl = "spread") List<Spread> spreads,
        @Field(hcl = "group", json = "TaskGroups") List<GroupSpec> groups,
        RolloutPace update,
        @Nullable Multiregion multiregion,
        @Nullable Periodic periodic,
        @Field(json = "ParameterizedJob") @Nullable Parameterized parameterized,
        SortedMap<String, String> meta,
        @Field(json = "UI") @Nullable JobUi ui)
        implements Copyable<JobSpec> {

    public @Nullable GroupSpec group(String name) {
        for (GroupSpec group : groups) {
            if (group.name().equals(name)) {
                return group;
            }
        }
        return null;
    }

    public JobSpec withIdentity(String id, String name) {
        return with(JobSpec::id, id).with(JobSpec::name, name);
    }

    public JobSpec withNamespace(String namespace) {
        return with(JobSpec::namespace, namespace);
    }

    public JobSpec withMeta(Map<String, String> meta) {
        return with(JobSpec::meta, TreePMap.from(meta));
    }

    /** Changes the group of this name, if there is one. */
    public JobSpec withGroup(String name, UnaryOperator<GroupSpec> change) {
        return with(
                JobSpec::groups,
                groups.stream()
                        .map(group -> group.name().equals(name) ? change.apply(group) : group)
                        .toList());
    }

    public JobSpec withGroupCount(String group, int count) {
        return withGroup(group, found -> found.with(GroupSpec::count, count));
    }

    /** Each group that the other job has too takes its count from there. */
    public JobSpec withCountsOf(JobSpec other) {
        return adopting(other, (group, theirs) -> group.with(GroupSpec::count, theirs.count()));
    }

    /** Each task that the other job has too takes its resources from there. */
    public JobSpec withResourcesOf(JobSpec other) {
        return adopting(
                other,
                (group, theirs) -> group.with(
                        GroupSpec::tasks,
                        group.tasks().stream()
                                .map(task -> theirs.tasks().stream()
                                        .filter(twin -> twin.name().equals(task.name()))
                                        .findFirst()
                                        .map(twin -> task.with(TaskSpec::resources, twin.resources()))
                                        .orElse(task))
                                .toList()));
    }

    private JobSpec adopting(JobSpec other, BinaryOperator<GroupSpec> merge) {
        return with(
                JobSpec::groups,
                groups.stream()
                        .map(group -> {
                            GroupSpec theirs = other.group(group.name());
                            return theirs == null ? group : merge.apply(group, theirs);
                        })
                        .toList());
    }

    /**
     * A periodic launch or a dispatch of this job, with {@code addedMeta} laid over its metadata. The child keeps
     * {@link #parameterized}, as in Nomad: whoever stores it records that it was dispatched.
     */
    public JobSpec asChild(String id, Map<String, String> addedMeta) {
        return withIdentity(id, id)
                .withMeta(TreePMap.from(meta).plusAll(addedMeta))
                .with(JobSpec::periodic, null);
    }

    /** The metadata that a task sees: its own over its group's over the job's. */
    public SortedMap<String, String> combinedMeta(GroupSpec group, TaskSpec task) {
        return TreePMap.from(meta).plusAll(group.meta()).plusAll(task.meta());
    }

    /** Blocks that a job hands down to its groups and tasks, and tasks that stand for a group of their own. */
    public record Written(
            @Nullable UpdateStrategy update,
            @Nullable ReschedulePolicy reschedule,
            @Nullable MigrateStrategy migrate,
            @Field(json = Field.NONE) @Nullable Vault vault,
            @Field(hcl = "secret", json = Field.NONE) List<Secret> secrets,
            @Field(hcl = "task", json = Field.NONE) List<TaskSpec> tasks) {}
}
