package muster.http.nomad.deployment;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import muster.http.json.Json;
import muster.http.nomad.Stamps;
import muster.protocol.deployment.Deployment;
import muster.protocol.deployment.GroupRollout;
import muster.protocol.deployment.RolloutProgress;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;

/** A deployment, with each group's progress. */
public final class DeploymentJson {
    private DeploymentJson() {}

    public static ObjectNode write(ClusterState state, Deployment deployment) {
        long specIndex =
                requireNonNull(state.jobs().deployments().get(deployment.id())).jobModifyIndex();

        long jobCreated = state.stamp(Table.JOB.row(deployment.job())).createIndex();
        ObjectNode json = Stamps.indexesAndTimes(state.stamp(Table.DEPLOYMENT.row(deployment.id())))
                .put("ID", deployment.id())
                .put("Namespace", deployment.job().namespace())
                .put("JobID", deployment.job().id())
                .put("JobVersion", deployment.version().number())
                .put("JobCreateIndex", jobCreated <= specIndex ? jobCreated : 0)
                .put("JobModifyIndex", specIndex)
                .put("JobSpecModifyIndex", specIndex)
                .put("EvalPriority", deployment.evaluationPriority())
                .put("IsMultiregion", false)
                .put("Status", deployment.status().label())
                .put("StatusDescription", deployment.description());
        ObjectNode groups = json.putObject("TaskGroups");
        deployment
                .groups()
                .forEach((name, rollout) ->
                        groups.set(name, group(deployment, rollout, state.progress(deployment.id(), name))));
        return json;
    }

    private static ObjectNode group(Deployment deployment, GroupRollout rollout, RolloutProgress progress) {
        return Json.object()
                .put("AutoPromote", rollout.autoPromote())
                .put("AutoRevert", rollout.autoRevert())
                .put("Promoted", rollout.promoted())
                .put("DesiredTotal", rollout.desiredTotal())
                .put("DesiredCanaries", rollout.desiredCanaries())
                .put("PlacedAllocs", progress.placed())
                .put("HealthyAllocs", progress.healthy())
                .put("UnhealthyAllocs", progress.unhealthy())
                .put("ProgressDeadline", rollout.progressDeadline().toNanos())
                .put("RequireProgressBy", Json.time(deployment.requireProgressBy(rollout, progress)))
                .set("PlacedCanaries", Json.textsOrNull(progress.canaries()));
    }
}
