package muster.protocol.spec.defaults;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.field.BlockType;
import muster.protocol.spec.field.Draft;
import muster.protocol.spec.field.FieldType;
import muster.protocol.spec.network.Network;
import muster.protocol.spec.network.Port;
import muster.protocol.spec.placement.Affinity;
import muster.protocol.spec.placement.Constraint;
import muster.protocol.spec.placement.OperatorShorthands;
import muster.protocol.spec.policy.Scaling;
import muster.protocol.spec.task.WorkloadIdentity;

/** Spells out what a job file may abbreviate, so that it reads like the same job sent as JSON. */
public final class Shorthands {
    private static final BlockType OPERATORS = BlockType.of(OperatorShorthands.class);

    private Shorthands() {}

    public static void expand(Draft<JobSpec> job) {
        groupLoneTasks(job);
        for (Draft<GroupSpec> group : job.blocks(JobSpec::groups)) {
            group.blocks(GroupSpec::tasks)
                    .forEach(task -> handDown(job.as(JobSpec.Written.class), group.as(GroupSpec.Written.class), task));
        }
        job.forEach(
                TaskSpec.class,
                task -> task.blocks(TaskSpec::scalingPolicies)
                        .forEach(scaling -> scaling.set(Scaling::type, "vertical_" + scaling.text(Scaling::type))));
        job.forEach(Constraint.class, Shorthands::spellOutOperator);
        job.forEach(Affinity.class, Shorthands::spellOutOperator);
        job.forEach(Network.class, Shorthands::separateStaticPorts);
    }

    private static void groupLoneTasks(Draft<JobSpec> job) {
        List<Draft<GroupSpec>> groups = new ArrayList<>();
        Draft<JobSpec.Written> written = job.as(JobSpec.Written.class);
        for (Draft<TaskSpec> task : written.blocks(JobSpec.Written::tasks)) {
            Draft<GroupSpec> group = Draft.empty(GroupSpec.class).set(GroupSpec::name, task.text(TaskSpec::name));
            group.setBlocks(GroupSpec::tasks, List.of(task));
            groups.add(group);
        }
        groups.addAll(job.blocks(JobSpec::groups));
        job.setBlocks(JobSpec::groups, groups);
        written.setBlocks(JobSpec.Written::tasks, List.of());
    }

    private static void handDown(Draft<JobSpec.Written> job, Draft<GroupSpec.Written> group, Draft<TaskSpec> task) {
        Stream.of(task.block(TaskSpec::vault), group.block(GroupSpec.Written::vault), job.block(JobSpec.Written::vault))
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(nearest -> task.setBlock(TaskSpec::vault, nearest.copy()));
        task.setBlocks(
                TaskSpec::secrets,
                Stream.of(
                                task.blocks(TaskSpec::secrets),
                                group.blocks(GroupSpec.Written::secrets),
                                job.blocks(JobSpec.Written::secrets))
                        .flatMap(List::stream)
                        .map(Draft::copy)
                        .toList());
        List<Draft<WorkloadIdentity>> named = new ArrayList<>();
        for (Draft<WorkloadIdentity> identity : task.blocks(TaskSpec::identities)) {
            String name = identity.text(WorkloadIdentity::name);
            if (name.isEmpty() || name.equals(WorkloadIdentity.DEFAULT.name())) {
                task.setBlock(TaskSpec::identity, identity);
            } else {
                named.add(identity);
            }
        }
        task.setBlocks(TaskSpec::identities, named);
    }

    private static void spellOutOperator(Draft<?> rule) {
        BlockType type = rule.type();
        FieldType operator = requireNonNull(type.hcl("operator"));
        for (FieldType shorthand : OPERATORS.stored()) {
            Object operand = rule.value(shorthand);
            if (operand != null) {
                boolean namesAttribute = shorthand.hcl().equals("distinct_property");
                rule.put(operator, shorthand.hcl());
                rule.put(requireNonNull(type.hcl(namesAttribute ? "attribute" : "value")), operand);
            }
        }
        if (rule.value(operator) == null) {
            rule.put(operator, "=");
        }
    }

    private static void separateStaticPorts(Draft<Network> network) {
        List<Draft<Port>> reserved = new ArrayList<>(network.blocks(Network::reservedPorts));
        List<Draft<Port>> dynamic = new ArrayList<>();
        for (Draft<Port> port : network.blocks(Network::dynamicPorts)) {
            (port.get(Port::value, 0) > 0 ? reserved : dynamic).add(port);
        }
        network.setBlocks(Network::reservedPorts, reserved);
        network.setBlocks(Network::dynamicPorts, dynamic);
    }
}
