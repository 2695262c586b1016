package muster.http.event;

import muster.http.nomad.allocation.AllocationJson;
import muster.http.nomad.deployment.DeploymentQueries;
import muster.http.nomad.evaluation.EvaluationJson;
import muster.http.nomad.job.JobQueries;
import muster.http.nomad.node.NodePools;
import muster.http.nomad.node.NodeQueries;
import muster.http.nomad.service.ServiceRoutes;
import muster.http.query.Lookup;
import muster.protocol.allocation.Allocation;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.row.Table;
import muster.protocol.settings.NodePool;
import muster.protocol.view.ClusterState;

/** The kinds of thing that the event stream tells of, each following the rows of one table. */
enum Topic {
    JOB("Job"),
    EVALUATION("Evaluation"),
    DEPLOYMENT("Deployment"),
    ALLOCATION("Allocation"),
    NODE("Node"),
    NODE_POOL("NodePool"),
    SERVICE("Service");

    private static final Lookup<Evaluation> EVALUATIONS =
            new Lookup<>(Table.EVALUATION, "eval", ClusterState::evaluation, EvaluationJson::write);
    private static final Lookup<Allocation> ALLOCATIONS =
            new Lookup<>(Table.ALLOCATION, "alloc", ClusterState::allocation, AllocationJson::withoutJob);
    private static final Lookup<NodePool> POOLS = new Lookup<>(
            Table.NODE_POOL,
            "node pool",
            (state, name) -> state.settings().nodePools().get(name),
            NodePools::json);

    final String label;

    Topic(String label) {
        this.label = label;
    }

    Lookup<?> subjects() {
        return switch (this) {
            case JOB -> JobQueries.ONE;
            case EVALUATION -> EVALUATIONS;
            case DEPLOYMENT -> DeploymentQueries.ONE;
            case ALLOCATION -> ALLOCATIONS;
            case NODE -> NodeQueries.ONE;
            case NODE_POOL -> POOLS;
            case SERVICE -> ServiceRoutes.ONE;
        };
    }
}
