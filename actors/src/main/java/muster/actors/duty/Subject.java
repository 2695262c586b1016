package muster.actors.duty;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import muster.protocol.deployment.Deployment;
import muster.protocol.entity.Command;
import muster.protocol.entity.Ids;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationCommand;
import muster.protocol.evaluation.EvaluationResult;
import muster.protocol.job.Job;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.node.Node;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeStatus;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.spec.JobType;
import muster.protocol.view.Attention;
import muster.protocol.view.ClusterState;
import muster.scheduler.DeploymentReview;
import muster.scheduler.PeriodicLaunches;
import org.jspecify.annotations.Nullable;

/** Something that the leader looks after by reviewing it from time to time. */
interface Subject {

    /** The component that the journal names as the actor. */
    String actor();

    /** Whether it needs reviews at all. */
    boolean isActive(ClusterState state);

    /** The name under which it is renewed, if its time counts from the latest renewal. */
    default @Nullable String renewedAs() {
        return null;
    }

    /** The commands to submit, in order; usually none. */
    List<? extends Command<?>> review(Pass pass, Instant listeningSince);

    /** The index of the entry that the commands answer, or 0. */
    long cause(ClusterState state);

    /** A job to which something happened that no evaluation has seen. */
    record Unattended(String jobKey) implements Subject {
        private static final int DEFAULT_PRIORITY = 50;

        @Override
        public String actor() {
            return "leader";
        }

        @Override
        public boolean isActive(ClusterState state) {
            return state.jobs().attention().containsKey(jobKey);
        }

        @Override
        public List<Command<?>> review(Pass pass, Instant listeningSince) {
            ClusterState state = pass.state();
            JobId id = JobId.fromKey(jobKey);
            Job job = Job.orEmpty(state.job(id), id);
            if (job.evaluations().values().stream().anyMatch(Evaluation::isReady)) {
                return List.of();
            }
            Attention attention = requireNonNull(state.jobs().attention().get(jobKey));
            JobVersion current = job.current();
            Evaluation evaluation = new Evaluation(
                    Ids.derivedFrom(jobKey + " " + attention.index() + " " + state.time()),
                    id,
                    current == null ? JobType.SERVICE : current.spec().type(),
                    current == null ? DEFAULT_PRIORITY : current.spec().priority(),
                    attention.trigger(),
                    attention.nodeId(),
                    null,
                    null,
                    EvaluationResult.PENDING);
            return List.of(new EvaluationCommand.Evaluate(evaluation, true));
        }

        @Override
        public long cause(ClusterState state) {
            return requireNonNull(state.jobs().attention().get(jobKey)).cause();
        }
    }

    record Rollout(String deploymentId) implements Subject {
        @Override
        public String actor() {
            return "deployment-watcher";
        }

        @Override
        public boolean isActive(ClusterState state) {
            Deployment deployment = state.deployment(deploymentId);
            return deployment != null && deployment.status().isActive();
        }

        @Override
        public List<? extends Command<?>> review(Pass pass, Instant listeningSince) {
            return DeploymentReview.of(pass.state(), deploymentId, pass.now(), listeningSince);
        }

        @Override
        public long cause(ClusterState state) {
            return state.stamp(Table.DEPLOYMENT.row(deploymentId)).modifyIndex();
        }
    }

    record Draining(String nodeId) implements Subject {
        @Override
        public String actor() {
            return "drainer";
        }

        @Override
        public boolean isActive(ClusterState state) {
            Node node = state.node(nodeId);
            return node != null && node.maintenance().drain() != null;
        }

        @Override
        public List<? extends Command<?>> review(Pass pass, Instant listeningSince) {
            return pass.drains().of(nodeId, pass.now());
        }

        @Override
        public long cause(ClusterState state) {
            return state.stamp(Table.NODE.row(nodeId)).modifyIndex();
        }
    }

    /** A disconnected node, which is down once nothing waits for it any more. */
    record Missing(String nodeId) implements Subject {
        @Override
        public String actor() {
            return "heartbeat";
        }

        @Override
        public boolean isActive(ClusterState state) {
            Node node = state.node(nodeId);
            return node != null && node.status() == NodeStatus.DISCONNECTED;
        }

        @Override
        public List<Command<?>> review(Pass pass, Instant listeningSince) {
            Node node = requireNonNull(pass.state().node(nodeId));
            return Disconnection.isAwaited(pass.state(), node)
                    ? List.of()
                    : List.of(new NodeCommand.StopAwaiting(nodeId, node.statusSince()));
        }

        @Override
        public long cause(ClusterState state) {
            return state.stamp(Table.NODE.row(nodeId)).modifyIndex();
        }
    }

    record Schedule(String jobKey) implements Subject {
        @Override
        public String actor() {
            return "periodic";
        }

        @Override
        public boolean isActive(ClusterState state) {
            return state.jobs().periodicJobs().containsKey(jobKey);
        }

        @Override
        public List<? extends Command<?>> review(Pass pass, Instant listeningSince) {
            return PeriodicLaunches.due(pass.state(), JobId.fromKey(jobKey), pass.now());
        }

        @Override
        public long cause(ClusterState state) {
            return state.stamp(Table.JOB_SPEC.row(jobKey)).modifyIndex();
        }
    }

    /** The subjects on which a change of this row may bear. */
    static List<Subject> affectedBy(Row row) {
        return switch (row.table()) {
            case DEPLOYMENT -> List.of(new Rollout(row.key()));
            case NODE, NODE_ALLOCATIONS -> List.of(new Draining(row.key()), new Missing(row.key()));
            case JOB_SPEC -> List.of(new Schedule(row.key()));
            case SESSION, SESSION_DOOM -> List.of(new Lease(row.key()));
            case VARIABLE -> List.of(new LockLease(row.key()));
            case CATALOG_CHECK -> Departed.affectedBy(row);
            default -> List.of();
        };
    }
}
