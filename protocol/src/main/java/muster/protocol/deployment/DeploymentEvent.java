package muster.protocol.deployment;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.entity.Ids;
import muster.protocol.job.Job;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** What happens to a job's deployments. */
public sealed interface DeploymentEvent extends Event<Job> {

    String id();

    @Override
    default Class<Job> stateType() {
        return Job.class;
    }

    @Override
    default List<Row> touches(EntityId entity) {
        return List.of(Table.DEPLOYMENT.row(id()));
    }

    private static Job change(@Nullable Job state, String id, UnaryOperator<Deployment> change) {
        Job job = requireNonNull(state);
        return job.withDeployments(job.deployments()
                .plus(id, change.apply(requireNonNull(job.deployments().get(id)))));
    }

    @Variant(300)
    record DeploymentStarted(Deployment deployment) implements DeploymentEvent {
        @Override
        public String id() {
            return deployment.id();
        }

        @Override
        public Job evolve(@Nullable Job state) {
            Job job = requireNonNull(state);
            return job.withDeployments(job.deployments().plus(id(), deployment));
        }

        @Override
        public String summary() {
            return "deployment %s of version %d started"
                    .formatted(Ids.brief(id()), deployment.version().number());
        }
    }

    @Variant(301)
    record DeploymentStatusChanged(String id, DeploymentStatus status, String description, Instant at)
            implements DeploymentEvent {
        @Override
        public Job evolve(@Nullable Job state) {
            return change(state, id, old -> {
                Instant since = status == DeploymentStatus.RUNNING ? at : old.activeSince();
                return new Deployment(
                        id,
                        old.version(),
                        old.ordinal(),
                        status,
                        description,
                        since,
                        old.groups(),
                        old.evaluationPriority());
            });
        }

        @Override
        public String summary() {
            return "deployment %s %s: %s".formatted(Ids.brief(id), status.label(), description);
        }
    }

    @Variant(302)
    record DeploymentPromoted(String id, List<String> groups, Instant at) implements DeploymentEvent {
        @Override
        public Job evolve(@Nullable Job state) {
            return change(state, id, old -> {
                PSortedMap<String, GroupRollout> all = TreePMap.fromSortedMap(old.groups());
                for (String group : groups) {
                    all = all.plus(group, requireNonNull(all.get(group)).asPromoted());
                }
                String description = old.status() == DeploymentStatus.RUNNING
                        ? Deployment.describeRunning(all.values())
                        : old.description();
                return new Deployment(
                        id, old.version(), old.ordinal(), old.status(), description, at, all, old.evaluationPriority());
            });
        }

        @Override
        public String summary() {
            return "deployment %s promoted for %s".formatted(Ids.brief(id), String.join(", ", groups));
        }
    }

    @Variant(303)
    record DeploymentRemoved(String id) implements DeploymentEvent {
        @Override
        public @Nullable Job evolve(@Nullable Job state) {
            Job job = requireNonNull(state);
            return job.withDeployments(job.deployments().minus(id)).unlessEmpty();
        }

        @Override
        public String summary() {
            return "deployment %s removed by garbage collection".formatted(Ids.brief(id));
        }
    }
}
