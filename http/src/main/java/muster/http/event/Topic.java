package muster.http.event;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.function.BiFunction;
import muster.http.nomad.allocation.AllocationJson;
import muster.http.nomad.deployment.DeploymentJson;
import muster.http.nomad.evaluation.EvaluationJson;
import muster.http.nomad.job.StoredJobJson;
import muster.http.nomad.node.NodeJson;
import muster.http.nomad.node.NodePools;
import muster.protocol.job.JobId;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** The kinds of thing that the event stream tells of, each with the table whose changes it follows. */
enum Topic {
    JOB("Job", Table.JOB),
    EVALUATION("Evaluation", Table.EVALUATION),
    DEPLOYMENT("Deployment", Table.DEPLOYMENT),
    ALLOCATION("Allocation", Table.ALLOCATION),
    NODE("Node", Table.NODE),
    NODE_POOL("NodePool", Table.NODE_POOL);

    final String label;
    final Table table;

    Topic(String label, Table table) {
        this.label = label;
        this.table = table;
    }

    /** The thing in that row, as its own route shows it, or null if the state has none. */
    @Nullable
    ObjectNode subject(ClusterState state, String key) {
        return switch (this) {
            case JOB -> shown(state, state.currentVersion(JobId.fromKey(key)), StoredJobJson::current);
            case EVALUATION -> shown(state, state.evaluation(key), EvaluationJson::write);
            case DEPLOYMENT -> shown(state, state.deployment(key), DeploymentJson::write);
            case ALLOCATION -> shown(state, state.allocation(key), AllocationJson::withoutJob);
            case NODE -> shown(state, state.node(key), NodeJson::whole);
            case NODE_POOL -> shown(state, state.settings().nodePools().get(key), NodePools::json);
        };
    }

    private static <T> @Nullable ObjectNode shown(
            ClusterState state, @Nullable T thing, BiFunction<ClusterState, T, ObjectNode> render) {
        return thing == null ? null : render.apply(state, thing);
    }
}
