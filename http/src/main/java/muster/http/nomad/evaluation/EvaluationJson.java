package muster.http.nomad.evaluation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import muster.http.json.Json;
import muster.http.nomad.Stamps;
import muster.http.nomad.allocation.PlacementJson;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationResult;
import muster.protocol.job.JobVersion;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;

/** An evaluation. As in Nomad, most fields that are empty are left out. */
public final class EvaluationJson {
    private EvaluationJson() {}

    public static ObjectNode write(ClusterState state, Evaluation evaluation) {
        ObjectNode json = complete(state, evaluation);
        json.properties()
                .removeIf(field ->
                        field.getValue().isNull() || "".equals(field.getValue().textValue()));
        return json;
    }

    /** With the empty fields too, since a filter may name them. */
    static ObjectNode complete(ClusterState state, Evaluation evaluation) {
        EvaluationResult result = evaluation.result();
        JobVersion job = state.currentVersion(evaluation.job());
        String pool = job == null ? "" : job.spec().nodePool();
        ObjectNode json = Stamps.indexesAndTimes(state.stamp(Table.EVALUATION.row(evaluation.id())))
                .put("ID", evaluation.id())
                .put("Namespace", evaluation.job().namespace())
                .put("JobID", evaluation.job().id())
                .put(
                        "JobModifyIndex",
                        requireNonNull(state.jobs().evaluations().get(evaluation.id()))
                                .jobModifyIndex())
                .put("Type", evaluation.type().text())
                .put("Priority", evaluation.priority())
                .put("TriggeredBy", evaluation.trigger().label())
                .put("Status", result.status().label())
                .put("StatusDescription", result.description())
                .put("SnapshotIndex", result.snapshotIndex())
                .put("WaitUntil", Json.time(evaluation.waitUntil()))
                .put("NodeID", requireNonNullElse(evaluation.nodeId(), ""))
                .put("DeploymentID", requireNonNullElse(result.deploymentId(), ""))
                .put("PreviousEval", requireNonNullElse(evaluation.previous(), ""))
                .put("NextEval", requireNonNullElse(result.next(), ""))
                .put("BlockedEval", requireNonNullElse(result.blocked(), ""));
        json.set("PlanAnnotations", result.changes().isEmpty() ? null : PlacementJson.annotations(result.changes()));
        json.set("QueuedAllocations", PlacementJson.counts(result.queued()));
        return json.set(
                "FailedTGAllocs", Json.mapOrNull(result.failures(), failure -> PlacementJson.metrics(failure, pool)));
    }
}
