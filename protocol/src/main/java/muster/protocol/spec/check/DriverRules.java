package muster.protocol.spec.check;

import java.util.List;
import java.util.Optional;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.driver.ConfigSchema;
import muster.protocol.spec.driver.DriverSchemas;
import muster.protocol.spec.task.VolumeMount;

/** What a task asks of its driver, whose mistakes would otherwise show only when the task starts. */
final class DriverRules {
    private DriverRules() {}

    static void task(Place<TaskSpec> at, GroupSpec group) {
        TaskSpec task = at.value();
        Optional<ConfigSchema> schema = DriverSchemas.of(task.driver());
        if (schema.isEmpty() && !task.driver().isEmpty()) {
            at.warn(
                    TaskSpec::driver,
                    "no node can run " + Wording.quote(task.driver())
                            + ": Muster's drivers are docker, exec, java and raw_exec");
        }
        schema.ifPresent(known -> known.review(task.config()).forEach(mistake -> {
            if (!mistake.key().isEmpty()) {
                at.error(TaskSpec::config, mistake.key(), mistake.message());
            } else if (!task.driver().equals("raw_exec")) {
                // As in Nomad, such a job can still be planned, to see where its driver would place it.
                at.warn(TaskSpec::config, mistake.message() + ", so the task will fail");
            } else {
                at.error(TaskSpec::config, mistake.message());
            }
        }));
        if (task.driver().equals("raw_exec")) {
            at.require(
                    task.volumeMounts().isEmpty(),
                    TaskSpec::volumeMounts,
                    "raw_exec cannot mount volumes: its tasks see the host's own files");
            if (group.networks().stream().anyMatch(network -> network.dns() != null)) {
                at.warn(TaskSpec::driver, "raw_exec uses its node's resolver, whatever the network's dns block says");
            }
        }
        at.each(TaskSpec::volumeMounts, mount -> mount(mount, group));
    }

    private static void mount(Place<VolumeMount> at, GroupSpec group) {
        String volume = at.value().volume();
        at.require(
                group.volumes().containsKey(volume),
                VolumeMount::volume,
                "the group has no volume " + Wording.quote(volume)
                        + Wording.suggestion(volume, List.copyOf(group.volumes().keySet())));
        at.required(VolumeMount::destination);
        if (!at.value().propagationMode().isEmpty()) {
            at.oneOf(VolumeMount::propagationMode, List.of("private", "host-to-task", "bidirectional"));
        }
        at.require(at.value().selinuxLabel().matches("[zZ]?"), VolumeMount::selinuxLabel, "must be z or Z");
    }

    static void volumes(Place<GroupSpec> at) {
        at.value().volumes().forEach((name, volume) -> {
            if (!List.of("host", "csi").contains(volume.type())) {
                at.error(
                        GroupSpec::volumes,
                        name,
                        "its type " + Wording.notOneOf(volume.type(), List.of("host", "csi")));
            } else if (volume.type().equals("host") && volume.source().isEmpty()) {
                at.error(GroupSpec::volumes, name, "needs a source");
            }
        });
    }
}
