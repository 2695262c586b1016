package muster.http.nomad.job;

import static muster.protocol.acl.Capability.PLAN_JOB;
import static muster.protocol.acl.Capability.READ_JOB;
import static muster.protocol.acl.Capability.SUBMIT_JOB;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import muster.http.acl.Rules;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.job.JobDiffJson;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.http.nomad.Writes;
import muster.http.nomad.allocation.AllocationJson;
import muster.http.nomad.allocation.PlacementJson;
import muster.protocol.acl.Permissions;
import muster.protocol.allocation.Allocation;
import muster.protocol.control.ControlPlane;
import muster.protocol.evaluation.PlanPreview;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.row.Table;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.check.JobReview;
import muster.protocol.spec.diff.JobDiff;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** Says what registering a job would do, and changes nothing. */
final class JobPlans {
    private final ControlPlane control;
    private final Writes writes;
    private final JobIntake intake;

    JobPlans(ControlPlane control, Writes writes, JobIntake intake) {
        this.control = control;
        this.writes = writes;
        this.intake = intake;
    }

    CompletionStage<Reply> plan(Request request) {
        Fields body = request.json();
        JobReview review = intake.reviewed(request, request.path("job"), PLAN_JOB);
        boolean withDiff = body.flag("Diff");
        body.objectOrEmpty("Job").refuse("Stop", "a plan is for a job that runs");
        JobSpec spec = review.job();
        return writes.freshView(request)
                .thenCompose(state -> request.resuming(control.preview(spec)).thenApply(preview -> {
                    JobIntake.requireWelcome(state, spec);
                    long index = state.stamp(Table.JOB_SPEC.row(JobId.of(spec))).modifyIndex();
                    ObjectNode json = Json.object()
                            .put("JobModifyIndex", index)
                            .put("Warnings", JobIntake.warningsOf(review, state))
                            .put("NextPeriodicLaunch", Json.time(preview.nextLaunch()))
                            .putNull("CreatedEvals");
                    json.set("Diff", withDiff ? diff(state.currentVersion(JobId.of(spec)), spec, preview) : null);
                    json.set(
                            "FailedTGAllocs",
                            Json.mapOrNull(
                                    preview.failures(), failure -> PlacementJson.metrics(failure, spec.nodePool())));
                    json.set(
                            "Annotations",
                            annotations(state, preview, request.caller().permissions()));
                    return Writes.reply(index, json);
                }));
    }

    private static ObjectNode annotations(ClusterState state, PlanPreview preview, Permissions may) {
        List<Allocation> preempted = preview.preemptedAllocations().stream()
                .map(state::allocation)
                .filter(Objects::nonNull)
                .filter(allocation -> Rules.holdsAny(may, allocation.job().namespace(), READ_JOB, SUBMIT_JOB, PLAN_JOB))
                .toList();
        return PlacementJson.annotations(preview.groups())
                .set(
                        "PreemptedAllocs",
                        Json.listOrNull(preempted, allocation -> AllocationJson.stub(state, allocation)));
    }

    private static ObjectNode diff(@Nullable JobVersion current, JobSpec spec, PlanPreview preview) {
        JobDiff diff = JobDiff.between(current == null ? null : current.spec(), spec, true)
                .withFlag("Stop", current != null && current.stopped(), false);
        return JobDiffJson.write(diff, new Previewed(preview));
    }

    private record Previewed(PlanPreview preview) implements JobDiffJson.Consequences {
        @Override
        public Map<String, Long> updates(String group) {
            PlanPreview.GroupChanges changes = preview.groups().get(group);
            if (changes == null) {
                return Map.of();
            }
            return Map.of(
                    "ignore", (long) changes.ignore(),
                    "create", (long) changes.place(),
                    "destroy", (long) changes.stop(),
                    "migrate", (long) changes.migrate(),
                    "in-place update", (long) changes.inPlace(),
                    "create/destroy update", (long) changes.destructive(),
                    "canary", (long) changes.canary());
        }

        @Override
        public boolean replaces(String group, String task) {
            PlanPreview.GroupChanges changes = preview.groups().get(group);
            return changes == null || changes.inPlace() == 0;
        }
    }
}
