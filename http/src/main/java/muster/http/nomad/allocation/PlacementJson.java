package muster.http.nomad.allocation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import muster.http.json.Json;
import muster.protocol.evaluation.PlacementMetrics;
import muster.protocol.evaluation.PlanPreview;

/** What the scheduler saw when it placed an allocation, or failed to. */
public final class PlacementJson {
    private PlacementJson() {}

    public static ObjectNode metrics(PlacementMetrics metrics, String nodePool) {
        ObjectNode json = Json.object()
                .put("NodePool", nodePool)
                .put("NodesEvaluated", metrics.nodesEvaluated())
                .put("NodesInPool", metrics.nodesInPool())
                .put("NodesFiltered", metrics.nodesFiltered())
                .put("NodesExhausted", metrics.nodesExhausted())
                .put("CoalescedFailures", metrics.coalescedFailures())
                .put("AllocationTime", 0)
                .putNull("QuotaExhausted")
                .putNull("ResourcesExhausted")
                .putNull("Scores");
        json.set("NodesAvailable", counts(metrics.nodesAvailable()));
        json.set("ClassFiltered", counts(metrics.classFiltered()));
        json.set("ConstraintFiltered", counts(metrics.constraintFiltered()));
        json.set("ClassExhausted", counts(metrics.classExhausted()));
        json.set("DimensionExhausted", counts(metrics.dimensionExhausted()));
        return json.set(
                "ScoreMetaData",
                Json.listOrNull(
                        metrics.scores(),
                        score -> Json.object()
                                .put("NodeID", score.nodeId())
                                .put("NormScore", score.score())
                                .set("Scores", Json.object(score.parts(), DoubleNode::valueOf))));
    }

    public static JsonNode counts(Map<String, Integer> counts) {
        return Json.mapOrNull(counts, IntNode::valueOf);
    }

    /** What a plan does to each group. */
    public static ObjectNode annotations(Map<String, PlanPreview.GroupChanges> groups) {
        return Json.object()
                .putNull("PreemptedAllocs")
                .set("DesiredTGUpdates", Json.object(groups, PlacementJson::updates));
    }

    private static ObjectNode updates(PlanPreview.GroupChanges changes) {
        return Json.object()
                .put("Place", changes.place())
                .put("Stop", changes.stop())
                .put("Migrate", changes.migrate())
                .put("InPlaceUpdate", changes.inPlace())
                .put("DestructiveUpdate", changes.destructive())
                .put("Canary", changes.canary())
                .put("Ignore", changes.ignore())
                .put("Preemptions", changes.preemptions());
    }
}
