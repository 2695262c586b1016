package muster.http.nomad.allocation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Function;
import muster.http.json.Json;
import muster.http.nomad.Stamps;
import muster.http.nomad.job.StoredJobJson;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.Desire;
import muster.protocol.allocation.Health;
import muster.protocol.allocation.Placement;
import muster.protocol.allocation.RescheduleAttempt;
import muster.protocol.deployment.Deployment;
import muster.protocol.deployment.GroupRollout;
import muster.protocol.job.JobVersion;
import muster.protocol.row.Stamp;
import muster.protocol.row.Table;
import muster.protocol.spec.JobSpec;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** An allocation, whole or as an entry of a list. */
public final class AllocationJson {
    private AllocationJson() {}

    public static ObjectNode stub(ClusterState state, Allocation allocation) {
        return common(state, allocation)
                .put("JobType", state.versionOf(allocation).spec().type().text())
                .put("JobVersion", allocation.version().number());
    }

    public static ObjectNode whole(ClusterState state, Allocation allocation) {
        return withoutJob(state, allocation).set("Job", StoredJobJson.embedded(state, state.versionOf(allocation)));
    }

    /** As the event stream carries it. */
    public static ObjectNode withoutJob(ClusterState state, Allocation allocation) {
        JobSpec job = state.versionOf(allocation).spec();
        Placement placement = allocation.placement();
        ResourceJson resources = new ResourceJson(allocation, job);
        ObjectNode json = common(state, allocation)
                .put(
                        "AllocModifyIndex",
                        state.stamp(Table.ALLOCATION_ORDER.row(allocation.id())).modifyIndex())
                .put("DeploymentID", orEmpty(allocation.assignment().deploymentId()))
                .put("PreviousAllocation", orEmpty(placement.previous()));
        json.set("AllocatedResources", resources.allocated());
        resources.addOlderForms(json);
        return json.set(
                "Metrics", Json.orNull(placement.metrics(), metrics -> PlacementJson.metrics(metrics, job.nodePool())));
    }

    /** Every field that a filter may name. */
    static ObjectNode filterable(ClusterState state, Allocation allocation, Function<JobVersion, JsonNode> job) {
        ObjectNode json = stub(state, allocation).setAll(withoutJob(state, allocation));
        return json.set("Job", job.apply(state.versionOf(allocation)));
    }

    private static ObjectNode common(ClusterState state, Allocation allocation) {
        Stamp stamp = state.stamp(Table.ALLOCATION.row(allocation.id()));
        Desire desire = allocation.desire();
        ObjectNode json = Stamps.indexesAndTimes(stamp)
                .put("ID", allocation.id())
                .put("Name", allocation.name())
                .put("Namespace", allocation.job().namespace())
                .put("JobID", allocation.job().id())
                .put("TaskGroup", allocation.group())
                .put("EvalID", allocation.assignment().evaluationId())
                .put("NodeID", allocation.nodeId())
                .put(
                        "NodeName",
                        requireNonNull(state.node(allocation.nodeId())).info().name())
                .put("DesiredStatus", desire.status().label())
                .put("DesiredDescription", desire.description())
                .put("ClientStatus", allocation.clientStatus().label())
                .put("ClientDescription", allocation.report().description())
                .put("FollowupEvalID", orEmpty(desire.followUpEvaluation()))
                .put("NextAllocation", orEmpty(state.nextAllocation(allocation.id())))
                .put("PreemptedByAllocation", orEmpty(desire.preemptedBy()));
        json.set("PreemptedAllocations", Json.textsOrNull(allocation.placement().preempted()));
        json.set("DesiredTransition", transition(desire));
        json.set("DeploymentStatus", deploymentStatus(state, allocation, stamp));
        json.set("RescheduleTracker", reschedules(allocation.placement().reschedules()));
        return json.set("TaskStates", Json.mapOrNull(allocation.report().tasks(), TaskStateJson::write));
    }

    private static ObjectNode transition(Desire desire) {
        ObjectNode json = Json.object()
                .putNull("Migrate")
                .putNull("Reschedule")
                .putNull("ForceReschedule")
                .put("NoShutdownDelay", desire.noShutdownDelay() ? Boolean.TRUE : null)
                .putNull("MigrateDisablePlacement");
        return switch (desire.transition()) {
            case NONE -> json;
            case MIGRATE, REPLACE -> json.put("Migrate", true);
            case FORCE_RESCHEDULE -> json.put("ForceReschedule", true);
        };
    }

    private static @Nullable ObjectNode deploymentStatus(ClusterState state, Allocation allocation, Stamp stamp) {
        Health health = allocation.health();
        if (health == null && !allocation.assignment().canary()) {
            return null;
        }
        return Json.object()
                .put("Canary", isCanary(state, allocation))
                .put("Healthy", health == null ? null : health.healthy())
                .put("Timestamp", Json.time(health == null ? null : health.at()))
                .put("ModifyIndex", stamp.modifyIndex());
    }

    private static boolean isCanary(ClusterState state, Allocation allocation) {
        String deploymentId = allocation.assignment().deploymentId();
        Deployment deployment =
                deploymentId == null || !allocation.assignment().canary() ? null : state.deployment(deploymentId);
        GroupRollout rollout = deployment == null ? null : deployment.groups().get(allocation.group());
        return rollout != null && !rollout.promoted();
    }

    private static @Nullable ObjectNode reschedules(List<RescheduleAttempt> attempts) {
        if (attempts.isEmpty()) {
            return null;
        }
        return Json.object()
                .put("LastReschedule", "ok")
                .set(
                        "Events",
                        Json.array(
                                attempts,
                                attempt -> Json.object()
                                        .put("RescheduleTime", Json.nanos(attempt.time()))
                                        .put("PrevAllocID", attempt.previousAllocation())
                                        .put("PrevNodeID", attempt.previousNode())
                                        .put("Delay", attempt.delay().toNanos())));
    }

    private static String orEmpty(@Nullable String id) {
        return requireNonNullElse(id, "");
    }
}
