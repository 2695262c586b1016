package muster.client.task;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.network.Network;

/** What a job may ask for and this client cannot give. Servers of another release may place such a job here. */
final class Unhonoured {
    private Unhonoured() {}

    static void refuse(Work work, TaskSpec task) {
        GroupSpec group = work.group();
        SortedMap<String, Boolean> asked = new TreeMap<>(Map.of(
                "artifact", !task.artifacts().isEmpty(),
                "template", !task.templates().isEmpty(),
                "volume_mount", !task.volumeMounts().isEmpty(),
                "service", !task.services().isEmpty() || !group.services().isEmpty(),
                "vault", task.vault() != null,
                "secret", !task.secrets().isEmpty(),
                "csi_plugin", task.csiPlugin() != null,
                "schedule", task.schedule() != null,
                "device", !task.resources().devices().isEmpty()));
        group.networks().stream()
                .map(Network::mode)
                .filter(mode -> !mode.isEmpty() && !mode.equals("host"))
                .forEach(mode -> asked.put("network mode \"" + mode + "\"", true));
        asked.values().removeIf(used -> !used);
        if (!asked.isEmpty()) {
            throw new IllegalArgumentException("this client does not support " + String.join(", ", asked.keySet()));
        }
    }
}
