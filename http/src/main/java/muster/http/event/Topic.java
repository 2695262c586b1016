package muster.http.event;

import static muster.protocol.acl.Capability.READ;
import static muster.protocol.acl.Capability.READ_JOB;

import muster.http.acl.AclJson;
import muster.http.nomad.Namespaces;
import muster.http.nomad.allocation.AllocationJson;
import muster.http.nomad.deployment.DeploymentQueries;
import muster.http.nomad.evaluation.EvaluationJson;
import muster.http.nomad.job.JobQueries;
import muster.http.nomad.node.NodePools;
import muster.http.nomad.node.NodeQueries;
import muster.http.nomad.service.ServiceRoutes;
import muster.http.query.Lookup;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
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
    SERVICE("Service"),
    ACL_POLICY("ACLPolicy"),
    ACL_ROLE("ACLRole"),
    ACL_TOKEN("ACLToken");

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
            case ACL_POLICY -> AclJson.POLICY;
            case ACL_ROLE -> AclJson.ROLE;
            case ACL_TOKEN -> AclJson.TOKEN;
        };
    }

    /** The field of a subject by which readers select it. */
    String keyField() {
        return switch (this) {
            case NODE_POOL, ACL_POLICY -> "Name";
            case ACL_TOKEN -> "AccessorID";
            default -> "ID";
        };
    }

    /** Whether a caller may hear of this topic's subjects in a namespace, or in some namespace if that is {@code *}. */
    boolean isOpenTo(Permissions may, String namespace) {
        return switch (this) {
            case JOB, EVALUATION, DEPLOYMENT, ALLOCATION, SERVICE ->
                namespace.equals(Namespaces.ALL)
                        ? may.allowsSome(Realm.NAMESPACE, READ_JOB)
                        : may.inNamespace(namespace, READ_JOB);
            case NODE -> may.allows(Realm.NODE, READ);
            case NODE_POOL -> may.allowsSome(Realm.NODE_POOL, READ);
            case ACL_POLICY, ACL_ROLE, ACL_TOKEN -> may.isManagement();
        };
    }
}
