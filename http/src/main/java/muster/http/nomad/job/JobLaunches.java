package muster.http.nomad.job;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.json.Fields;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Writes;
import muster.protocol.entity.Ids;
import muster.protocol.job.Job;
import muster.protocol.job.JobCommand;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.job.Lineage;
import muster.protocol.row.Table;
import muster.protocol.schema.Bytes;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.Parameterized;
import muster.protocol.spec.check.JobValidator;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** Launches the children of parameterized and periodic jobs on request. */
final class JobLaunches {
    private static final int MOST_PAYLOAD_BYTES = 16 << 10;
    private static final Pattern ID_PREFIX = Pattern.compile("[\\w.-]{0,64}");

    private final Writes writes;

    /** @param token makes a repeat return the first child, if it is not empty */
    private record Dispatch(
            Bytes payload,
            SortedMap<String, String> meta,
            String idPrefix,
            @Nullable Integer priority,
            String token) {}

    JobLaunches(Writes writes) {
        this.writes = writes;
    }

    CompletionStage<Reply> dispatch(Request request) {
        Fields body = request.json();
        Bytes payload;
        try {
            payload = Bytes.fromBase64(body.text("Payload"));
        } catch (IllegalArgumentException e) {
            throw ApiException.badRequest("Payload must be base64");
        }
        return dispatch(
                request,
                new Dispatch(
                        payload,
                        body.textMap("Meta"),
                        body.text("IdPrefixTemplate"),
                        body.count("Priority"),
                        tokenOf(request)));
    }

    /** The body is the payload itself. */
    CompletionStage<Reply> dispatchPayload(Request request) {
        return dispatch(
                request,
                new Dispatch(Bytes.copyOf(request.body().toArray()), TreePMap.empty(), "", null, tokenOf(request)));
    }

    private static String tokenOf(Request request) {
        return request.parameters().text("idempotency_token");
    }

    private CompletionStage<Reply> dispatch(Request request, Dispatch dispatch) {
        JobId parentId = Namespaces.job(request);
        return writes.freshView(request).thenCompose(state -> {
            JobChanges.requireOpenForWork(state);
            JobVersion parent = running(state, parentId);
            Parameterized rules = parent.spec().parameterized();
            Lineage lineage = parent.lineage();
            if (rules == null || (lineage != null && lineage.dispatched())) {
                throw ApiException.badRequest("job \"%s\" is not parameterized".formatted(parentId.id()));
            }
            check(dispatch, rules);
            JobId earlier = dispatchedWith(dispatch.token(), state, parentId);
            if (earlier != null) {
                return launched(state.index(), earlier, "").now();
            }
            JobSpec child = childOf(parent.spec(), dispatchedId(state, parentId, dispatch), dispatch);
            return launch(request, child, new Lineage(parentId, true, dispatch.payload(), dispatch.token()));
        });
    }

    /** Finds it even if the repeat has another prefix, and so would get another identifier. */
    private static @Nullable JobId dispatchedWith(String token, ClusterState state, JobId parent) {
        return token.isEmpty()
                ? null
                : state.jobsStartingWith(parent.key() + "/dispatch-")
                        .filter(job -> {
                            Lineage lineage = requireNonNull(job.current()).lineage();
                            return lineage != null
                                    && lineage.parent().equals(parent)
                                    && lineage.idempotencyToken().equals(token);
                        })
                        .map(Job::id)
                        .findFirst()
                        .orElse(null);
    }

    private static JobSpec childOf(JobSpec parent, String id, Dispatch dispatch) {
        JobSpec child = parent.asChild(id, dispatch.meta());
        if (parent.periodic() != null) {
            child = child.with(JobSpec::periodic, parent.periodic());
        }
        Integer priority = dispatch.priority();
        if (priority == null || priority == 0) {
            return child;
        }
        String errors =
                JobValidator.check(parent.with(JobSpec::priority, priority)).errorText();
        if (!errors.isEmpty()) {
            throw ApiException.badRequest(errors);
        }
        return child.with(JobSpec::priority, priority);
    }

    /**
     * With a token, the whole identifier follows from it and from the parent. Repeats then meet in one entity, however
     * they race, and that admits only the first.
     */
    private static String dispatchedId(ClusterState state, JobId parent, Dispatch dispatch) {
        String start = parent.id() + "/dispatch-" + (dispatch.idPrefix().isEmpty() ? "" : dispatch.idPrefix() + "-");
        if (dispatch.token().isEmpty()) {
            return start + Instant.now().getEpochSecond() + "-" + Ids.brief(Ids.random());
        }
        byte[] hash = Bytes.sha256(Bytes.utf8(dispatch.token())).toArray();
        long parentCreated = state.stamp(Table.JOB.row(parent)).createTime().getEpochSecond();
        return start + parentCreated + "-" + HexFormat.of().formatHex(hash, 0, Long.BYTES);
    }

    private static void check(Dispatch dispatch, Parameterized rules) {
        List<String> problems = new ArrayList<>();
        int size = dispatch.payload().size();
        if (size == 0 && rules.payload() == Parameterized.Payload.REQUIRED) {
            problems.add("the job requires a payload");
        } else if (size > 0 && rules.payload() == Parameterized.Payload.FORBIDDEN) {
            problems.add("the job forbids a payload");
        } else if (size > MOST_PAYLOAD_BYTES) {
            problems.add("the payload has %d bytes, and the limit is %d".formatted(size, MOST_PAYLOAD_BYTES));
        }
        Set<String> unpermitted = new TreeSet<>(dispatch.meta().keySet());
        rules.metaRequired().forEach(unpermitted::remove);
        rules.metaOptional().forEach(unpermitted::remove);
        if (!unpermitted.isEmpty()) {
            problems.add("unpermitted metadata keys: " + unpermitted);
        }
        List<String> missing = rules.metaRequired().stream()
                .filter(key -> !dispatch.meta().containsKey(key))
                .toList();
        if (!missing.isEmpty()) {
            problems.add("missing required metadata keys: " + missing);
        }
        if (!ID_PREFIX.matcher(dispatch.idPrefix()).matches()) {
            problems.add("IdPrefixTemplate may have up to 64 letters, digits, dots, dashes and underscores");
        }
        if (!problems.isEmpty()) {
            throw ApiException.badRequest(String.join("\n", problems));
        }
    }

    CompletionStage<Reply> forcePeriodic(Request request) {
        JobId parentId = Namespaces.job(request);
        return writes.freshView(request).thenCompose(state -> {
            JobSpec parent = running(state, parentId).spec();
            if (parent.periodic() == null || !parent.periodic().enabled()) {
                throw ApiException.badRequest(
                        "job \"%s\" has no periodic block that is enabled".formatted(parentId.id()));
            }
            // Children are named by the second, and one that exists would be left alone.
            String id = LongStream.iterate(Instant.now().getEpochSecond(), second -> second + 1)
                    .mapToObj(second -> parentId.id() + "/periodic-" + second)
                    .filter(name -> state.currentVersion(new JobId(parentId.namespace(), name)) == null)
                    .findFirst()
                    .orElseThrow();
            return launch(request, parent.asChild(id, Map.of()), new Lineage(parentId, false, Bytes.EMPTY, ""));
        });
    }

    private static JobVersion running(ClusterState state, JobId id) {
        JobVersion job = ApiException.found(state.currentVersion(id), "job");
        if (job.stopped()) {
            throw ApiException.badRequest("job \"%s\" is stopped".formatted(id.id()));
        }
        return job;
    }

    private CompletionStage<Reply> launch(Request request, JobSpec child, Lineage lineage) {
        JobCommand.Launch launch = new JobCommand.Launch(child, lineage, Ids.random());
        return writes.submit(request, launch)
                .thenApply(outcome -> launched(outcome.reached(), launch.job(), launch.evaluationId()));
    }

    private Reply launched(long index, JobId child, String evaluationId) {
        return Writes.reply(
                index,
                writes.evaluated(evaluationId)
                        .put("DispatchedJobID", child.id())
                        .put(
                                "JobCreateIndex",
                                writes.view().stamp(Table.JOB.row(child)).createIndex()));
    }
}
