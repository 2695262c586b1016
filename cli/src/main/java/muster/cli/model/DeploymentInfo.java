package muster.cli.model;

import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import muster.cli.terminal.Table;

/** The rollout of one version of a job. */
public record DeploymentInfo(
        String id, long jobVersion, String status, String statusDescription, SortedMap<String, Group> taskGroups) {

    public record Group(
            int desiredTotal,
            int desiredCanaries,
            boolean promoted,
            int placedAllocs,
            int healthyAllocs,
            int unhealthyAllocs) {}

    public boolean hasEnded() {
        return Set.of("successful", "failed", "cancelled").contains(status);
    }

    public Table groupTable() {
        boolean canaries = taskGroups.values().stream().anyMatch(group -> group.desiredCanaries > 0);
        return Table.of(taskGroups.entrySet())
                .column("Task Group", Map.Entry::getKey)
                .columnIf(canaries, "Promoted", group -> group.getValue().promoted)
                .column("Desired", group -> group.getValue().desiredTotal)
                .columnIf(canaries, "Canaries", group -> group.getValue().desiredCanaries)
                .column("Placed", group -> group.getValue().placedAllocs)
                .column("Healthy", group -> group.getValue().healthyAllocs)
                .column("Unhealthy", group -> group.getValue().unhealthyAllocs)
                .table();
    }
}
