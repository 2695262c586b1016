package muster.protocol.deployment;

import static muster.protocol.entity.Refusal.Code.CONFLICT;
import static muster.protocol.entity.Refusal.Code.INVALID;
import static muster.protocol.entity.Refusal.Code.NOT_FOUND;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import muster.protocol.entity.Circumstances;
import muster.protocol.entity.Command;
import muster.protocol.entity.Decision;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationEvent;
import muster.protocol.evaluation.Trigger;
import muster.protocol.job.Job;
import muster.protocol.job.JobEvent;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.job.VersionRef;
import muster.protocol.job.Versioning;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What can be asked of a job's deployments. */
public sealed interface DeploymentCommand extends Command<Job> {

    JobId job();

    String id();

    @Override
    default Class<Job> stateType() {
        return Job.class;
    }

    @Override
    default EntityId entity() {
        return job().entity();
    }

    /** A command for a deployment that must be running or paused. */
    sealed interface OnActive extends DeploymentCommand {
        Decision<Job> decide(Job state, Deployment deployment, Instant now);

        @Override
        default Decision<Job> decide(@Nullable Job state, Circumstances circumstances) {
            Deployment deployment = state == null ? null : state.deployments().get(id());
            if (state == null || deployment == null) {
                return Decision.refuse(NOT_FOUND, "deployment %s not found".formatted(id()));
            }
            return deployment.status().isActive()
                    ? decide(state, deployment, circumstances.now())
                    : Decision.refuse(
                            CONFLICT,
                            "deployment %s has ended: it is %s"
                                    .formatted(id(), deployment.status().label()));
        }
    }

    private static Decision<Job> moveTo(DeploymentStatus status, String id, String description, Instant now) {
        return Decision.emit(new DeploymentEvent.DeploymentStatusChanged(id, status, description, now));
    }

    private static Decision<Job> evaluated(
            Decision<Job> decision, Job job, Deployment deployment, String evaluationId) {
        JobVersion current = job.current();
        return current == null
                ? decision
                : decision.and(new EvaluationEvent.EvaluationCreated(
                        Evaluation.pending(evaluationId, current, Trigger.DEPLOYMENT_WATCHER)
                                .prioritized(deployment.evaluationPriority())));
    }

    /** Starts the rollout of the job's current version, and cancels any other. */
    @Variant(300)
    record Start(VersionRef version, String id, SortedMap<String, GroupRollout> groups, int evaluationPriority)
            implements DeploymentCommand {
        @Override
        public JobId job() {
            return version.job();
        }

        @Override
        public Decision<Job> decide(@Nullable Job state, Circumstances circumstances) {
            JobVersion current = state == null ? null : state.current();
            if (state == null || current == null || !current.ref().equals(version)) {
                return Decision.refuse(CONFLICT, "version %d is no longer current".formatted(version.number()));
            }
            if (state.deployments().containsKey(id)) {
                return Decision.unchanged();
            }
            Instant now = circumstances.now();
            Deployment latest = state.latestDeployment();
            Decision<Job> before = latest != null && latest.status().isActive()
                    ? moveTo(DeploymentStatus.CANCELLED, latest.id(), "Cancelled due to newer version of job", now)
                    : Decision.unchanged();
            int ordinal = latest == null ? 0 : latest.ordinal() + 1;
            String description = Deployment.describeRunning(groups.values());
            return before.and(new DeploymentEvent.DeploymentStarted(new Deployment(
                    id, version, ordinal, DeploymentStatus.RUNNING, description, now, groups, evaluationPriority)));
        }
    }

    @Variant(301)
    record Cancel(JobId job, String id, String description) implements OnActive {
        @Override
        public Decision<Job> decide(Job state, Deployment deployment, Instant now) {
            return moveTo(DeploymentStatus.CANCELLED, id, description, now);
        }
    }

    /** Ends the rollout, and marks its version stable. */
    @Variant(302)
    record Succeed(JobId job, String id) implements OnActive {
        @Override
        public Decision<Job> decide(Job state, Deployment deployment, Instant now) {
            Decision<Job> ended = moveTo(DeploymentStatus.SUCCESSFUL, id, "Deployment completed successfully", now);
            JobVersion version = state.version(deployment.version());
            return version == null || version.stable()
                    ? ended
                    : ended.and(new JobEvent.JobStabilityChanged(version.number(), true));
        }
    }

    /** Ends the rollout, and goes back to the latest stable version if a group asks for that. */
    @Variant(303)
    record Fail(JobId job, String id, String description, String evaluationId) implements OnActive {
        @Override
        public Decision<Job> decide(Job state, Deployment deployment, Instant now) {
            JobVersion current = state.current();
            if (current == null
                    || !current.ref().equals(deployment.version())
                    || deployment.groups().values().stream().noneMatch(GroupRollout::autoRevert)) {
                return evaluated(
                        moveTo(DeploymentStatus.FAILED, id, description, now), state, deployment, evaluationId);
            }
            JobVersion stable = state.stableBefore(current.number());
            if (stable == null || stable.spec().equals(current.spec())) {
                String why = description + " - no other stable job version to auto revert to";
                return evaluated(moveTo(DeploymentStatus.FAILED, id, why, now), state, deployment, evaluationId);
            }
            String why = description + " - rolling back to job version " + stable.number();
            Decision<Job> decision = moveTo(DeploymentStatus.FAILED, id, why, now);
            for (Event<Job> event : Versioning.revert(state, stable, evaluationId, Trigger.DEPLOYMENT_WATCHER, now)
                    .events()) {
                decision = decision.and(event);
            }
            return decision;
        }
    }

    @Variant(304)
    record Pause(JobId job, String id, boolean paused, String evaluationId) implements OnActive {
        @Override
        public Decision<Job> decide(Job state, Deployment deployment, Instant now) {
            if (paused == (deployment.status() == DeploymentStatus.PAUSED)) {
                return Decision.unchanged();
            }
            if (paused) {
                return moveTo(DeploymentStatus.PAUSED, id, "Deployment is paused", now);
            }
            String description = Deployment.describeRunning(deployment.groups().values());
            return evaluated(moveTo(DeploymentStatus.RUNNING, id, description, now), state, deployment, evaluationId);
        }
    }

    /**
     * The caller checks that the canaries are healthy, since their nodes own them.
     *
     * @param groups empty for all that await promotion
     */
    @Variant(305)
    record Promote(JobId job, String id, List<String> groups, String evaluationId) implements OnActive {
        @Override
        public Decision<Job> decide(Job state, Deployment deployment, Instant now) {
            for (String group : groups) {
                if (!deployment.groups().containsKey(group)) {
                    return Decision.refuse(INVALID, "deployment %s has no group \"%s\"".formatted(id, group));
                }
            }
            List<String> promoted = deployment.groups().entrySet().stream()
                    .filter(group -> group.getValue().awaitsPromotion())
                    .map(Map.Entry::getKey)
                    .filter(group -> groups.isEmpty() || groups.contains(group))
                    .toList();
            return promoted.isEmpty()
                    ? Decision.refuse(CONFLICT, "deployment %s has no canaries to promote".formatted(id))
                    : evaluated(
                            Decision.emit(new DeploymentEvent.DeploymentPromoted(id, promoted, now)),
                            state,
                            deployment,
                            evaluationId);
        }
    }
}
