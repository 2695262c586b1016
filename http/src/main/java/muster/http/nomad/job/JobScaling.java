package muster.http.nomad.job;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Writes;
import muster.http.query.Answer;
import muster.http.query.Query;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.Health;
import muster.protocol.entity.Ids;
import muster.protocol.job.JobCommand;
import muster.protocol.job.JobId;
import muster.protocol.job.ScalingRecord;
import muster.protocol.row.Scope;
import muster.protocol.row.Stamp;
import muster.protocol.row.Table;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.check.JobValidator;
import muster.protocol.spec.policy.Scaling;
import muster.protocol.view.ClusterState;
import org.apache.pekko.util.ByteString;

/** Scales a job's groups, and says how they stand. */
final class JobScaling {
    private static final int MOST_META_CHARACTERS = 16 << 10;

    private final Writes writes;

    JobScaling(Writes writes) {
        this.writes = writes;
    }

    CompletionStage<Reply> scale(Request request) {
        Fields body = request.json();
        long expectedIndex = body.number("JobModifyIndex", 0);
        String evaluationId = Ids.random();
        JobCommand.Scale scale = new JobCommand.Scale(
                Namespaces.job(request),
                body.objectOrEmpty("Target").requiredText("Group"),
                body.count("Count"),
                body.text("Message"),
                body.flag("Error"),
                evaluationId,
                metaIn(body),
                expectedIndex == 0 ? null : expectedIndex);
        if (scale.error() && scale.count() != null) {
            throw ApiException.badRequest("a request to scale has either Count or Error, not both");
        }
        return writes.freshView(request).thenCompose(state -> {
            JobChanges.requireOpenForWork(state);
            JobSpec spec =
                    ApiException.found(state.currentVersion(scale.job()), "job").spec();
            if (scale.count() != null) {
                requireAllowedCount(spec, scale.group(), scale.count());
            }
            return writes.submit(request, scale)
                    .thenApply(outcome -> JobChanges.registered(writes, scale.job(), evaluationId, outcome, ""));
        });
    }

    private static String metaIn(Fields body) {
        String meta = body.object("Meta") == null ? "" : String.valueOf(body.get("Meta"));
        if (meta.length() > MOST_META_CHARACTERS) {
            throw body.invalid("Meta", "at most %d characters of JSON".formatted(MOST_META_CHARACTERS));
        }
        return meta;
    }

    private static void requireAllowedCount(JobSpec spec, String name, int count) {
        GroupSpec group = spec.group(name);
        Scaling policy = group == null ? null : group.scaling();
        if (policy != null && (count < policy.min() || count > policy.max())) {
            throw ApiException.badRequest(
                    "count %d is outside the scaling policy of group \"%s\", which allows %d to %d"
                            .formatted(count, name, policy.min(), policy.max()));
        }
        String errors = JobValidator.check(spec.withGroupCount(name, count)).errorText();
        if (!errors.isEmpty()) {
            throw ApiException.badRequest(errors);
        }
    }

    record ScaleStatus(JobId job) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.JOB.row(job), Table.JOB_SCALING.row(job), Table.JOB_ALLOCATIONS.row(job));
        }

        @Override
        public Answer answer(ClusterState state) {
            return Answer.of(state.currentVersion(job), "job", version -> {
                Stamp stamp = state.stamp(Table.JOB.row(job));
                ObjectNode json = Json.object()
                        .put("JobID", job.id())
                        .put("Namespace", job.namespace())
                        .put("JobCreateIndex", stamp.createIndex())
                        .put("JobModifyIndex", stamp.modifyIndex())
                        .put("JobStopped", version.stopped());
                ObjectNode groups = json.putObject("TaskGroups");
                version.spec().groups().forEach(group -> groups.set(group.name(), status(state, group)));
                return json;
            });
        }

        private ObjectNode status(ClusterState state, GroupSpec group) {
            List<Allocation> live = state.allocationsOf(job).stream()
                    .filter(allocation ->
                            allocation.isLive() && allocation.group().equals(group.name()))
                    .toList();
            List<Health> verdicts = live.stream()
                    .map(Allocation::health)
                    .filter(Objects::nonNull)
                    .toList();
            List<ScalingRecord> events = requireNonNull(state.job(job)).scaling().stream()
                    .filter(event -> event.group().equals(group.name()))
                    .toList();
            long healthy = verdicts.stream().filter(Health::healthy).count();
            return Json.object()
                    .put("Desired", group.count())
                    .put("Placed", live.size())
                    .put(
                            "Running",
                            live.stream()
                                    .filter(each -> each.clientStatus() == ClientStatus.RUNNING)
                                    .count())
                    .put("Healthy", healthy)
                    .put("Unhealthy", verdicts.size() - healthy)
                    .set("Events", Json.listOrNull(events, ScaleStatus::event));
        }

        private static ObjectNode event(ScalingRecord event) {
            return Json.object()
                    .put("Time", Json.nanos(event.time()))
                    .put("Count", event.count())
                    .put("PreviousCount", event.previousCount())
                    .put("Message", event.message())
                    .put("Error", event.error())
                    .put("EvalID", event.evaluationId())
                    .set("Meta", event.meta().isEmpty() ? null : Json.parse(ByteString.fromString(event.meta())));
        }
    }
}
