package muster.cli.model;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Words;

/** The rollout of one version of a job. */
public record DeploymentInfo(
        String id,
        String jobId,
        long jobVersion,
        String status,
        String statusDescription,
        SortedMap<String, Group> taskGroups) {
    public record Group(
            int desiredTotal,
            int desiredCanaries,
            boolean promoted,
            boolean autoPromote,
            boolean autoRevert,
            int placedAllocs,
            int healthyAllocs,
            int unhealthyAllocs,
            String requireProgressBy) {}

    public boolean hasEnded() {
        return Set.of("successful", "failed", "cancelled").contains(status);
    }

    /** Whether all canaries are healthy, and only a person's word is missing. */
    public boolean awaitsAnOperator() {
        List<Group> waiting = taskGroups.values().stream()
                .filter(group -> group.desiredCanaries > 0 && !group.promoted)
                .toList();
        return status.equals("running")
                && waiting.stream().anyMatch(group -> !group.autoPromote)
                && waiting.stream().allMatch(group -> group.healthyAllocs >= group.desiredCanaries);
    }

    public void describe(Report report) {
        report.line(Table.fields()
                .field("ID", report.id(id))
                .field("Job ID", jobId)
                .field("Job Version", jobVersion)
                .field("Status", status)
                .field("Description", statusDescription));
        report.section("Deployed", groupTable());
    }

    public Table groupTable() {
        boolean canaries = taskGroups.values().stream().anyMatch(group -> group.desiredCanaries > 0);
        return Table.of(taskGroups.entrySet())
                .column("Task Group", Map.Entry::getKey)
                .columnIf(
                        taskGroups.values().stream().anyMatch(Group::autoRevert),
                        "Auto Revert",
                        group -> group.getValue().autoRevert)
                .columnIf(canaries, "Promoted", group -> group.getValue().promoted)
                .column("Desired", group -> group.getValue().desiredTotal)
                .columnIf(canaries, "Canaries", group -> group.getValue().desiredCanaries)
                .column("Placed", group -> group.getValue().placedAllocs)
                .column("Healthy", group -> group.getValue().healthyAllocs)
                .column("Unhealthy", group -> group.getValue().unhealthyAllocs)
                .columnIf(!hasEnded(), "Progress Deadline", group -> Words.time(group.getValue().requireProgressBy))
                .table();
    }

    public static String table(List<DeploymentInfo> deployments, Report report) {
        return Table.of(deployments)
                .column("ID", deployment -> report.id(deployment.id))
                .column("Job ID", DeploymentInfo::jobId)
                .column("Job Version", DeploymentInfo::jobVersion)
                .column("Status", DeploymentInfo::status)
                .column("Description", DeploymentInfo::statusDescription)
                .or("No deployments found");
    }
}
