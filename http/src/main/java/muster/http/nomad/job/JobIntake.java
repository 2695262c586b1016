package muster.http.nomad.job;

import static java.util.Objects.requireNonNull;
import static muster.protocol.acl.Capability.MOUNT_READONLY;
import static muster.protocol.acl.Capability.MOUNT_READWRITE;
import static muster.protocol.acl.Capability.REGISTER_JOB;
import static muster.protocol.acl.Capability.SUBMIT_JOB;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Stream;
import muster.hcl.eval.Inputs;
import muster.hcl.job.JobFile;
import muster.hcl.source.HclException;
import muster.hcl.source.Source;
import muster.http.JobSettings;
import muster.http.acl.Rules;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.WorkPool;
import muster.http.job.JobJson;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Writes;
import muster.http.nomad.node.NodePools;
import muster.http.region.Elsewhere;
import muster.protocol.acl.Capability;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.control.ControlPlane;
import muster.protocol.entity.Ids;
import muster.protocol.job.JobCommand;
import muster.protocol.job.JobId;
import muster.protocol.job.JobSource;
import muster.protocol.settings.Namespace;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.check.Findings;
import muster.protocol.spec.check.InvalidJobException;
import muster.protocol.spec.check.JobReview;
import muster.protocol.spec.check.Problem;
import muster.protocol.spec.check.UnheededSettings;
import muster.protocol.spec.field.Draft;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** Takes jobs in: parses, validates and registers them. */
final class JobIntake {
    private static final String ANY_REGION = "global";

    private final ControlPlane control;
    private final Writes writes;
    /** A job file may compute for seconds, which no other request should wait for. An idle pool has no thread. */
    private final WorkPool parsers =
            new WorkPool("job-parser", Math.max(1, Runtime.getRuntime().availableProcessors() / 2));

    private final Supplier<JobSettings> settings;

    JobIntake(ControlPlane control, Writes writes, Supplier<JobSettings> settings) {
        this.control = control;
        this.writes = writes;
        this.settings = settings;
    }

    CompletionStage<Reply> parse(Request request) {
        return parsers.submit(() -> parsed(request));
    }

    private static Reply parsed(Request request) {
        Fields body = request.json();
        try {
            Source file = Source.of("input.hcl", body.requiredText("JobHCL"));
            Inputs inputs = Inputs.none()
                    .lenient()
                    .withVariableFile(Source.of("variables.hcl", body.text("Variables")))
                    .withVariables(body.textMap("VariableFlags"));
            return Reply.json(JobJson.parsed(JobFile.read(file, inputs).draft(), body.flag("Canonicalize")));
        } catch (HclException | InvalidJobException e) {
            throw ApiException.badRequest(String.valueOf(e.getMessage()));
        }
    }

    /** An invalid job is still a 200: its problems are the answer. */
    CompletionStage<Reply> validate(Request request) {
        Findings findings;
        try {
            findings = JobReview.of(draftIn(request, null)).findings();
        } catch (InvalidJobException e) {
            findings = new Findings(e.problems(), List.of());
        }
        return Reply.json(Json.object()
                        .put("DriverConfigValidated", true)
                        .put("Error", findings.errorText())
                        .put("Warnings", findings.warningText())
                        .<ObjectNode>set(
                                "ValidationErrors",
                                Json.textsOrNull(findings.errors().stream()
                                        .map(Problem::toString)
                                        .toList())))
                .now();
    }

    /** @param pathId the identifier that the route names, if it names one */
    CompletionStage<Reply> register(Request request, @Nullable String pathId) {
        Fields body = request.json();
        JobReview review = reviewed(request, pathId, REGISTER_JOB);
        JobSpec spec = review.job();
        JobSource source = sourceIn(body);
        int mostBytes = settings.get().maxSourceBytes();
        boolean tooLarge = source != null && sizeOf(source) > mostBytes;
        String dropped =
                tooLarge ? "\n\nthe job's source is larger than %d bytes, and was not stored".formatted(mostBytes) : "";
        String warnings = (warningsOf(review, writes.view()) + dropped).strip();
        JobCommand.Register command = new JobCommand.Register(
                spec,
                tooLarge ? null : source,
                body.objectOrEmpty("Job").flag("Stop"),
                body.flag("EnforceIndex") ? body.number("JobModifyIndex", 0) : null,
                body.flag("PreserveCounts"),
                settings.get().trackedVersions(),
                Ids.random(),
                body.flag("PreserveResources"),
                JobChanges.evaluationPriority("EvalPriority", body.number("EvalPriority", 0)));
        return admitted(request, spec)
                .thenCompose(view -> writes.submit(request, command))
                .thenApply(outcome ->
                        JobChanges.registered(writes, command.job(), command.evaluationId(), outcome, warnings));
    }

    /** Those of the job in itself, and those that depend on how the cluster is configured. */
    static String warningsOf(JobReview review, ClusterState state) {
        Findings findings = review.findings();
        return (state.settings().scheduler().memoryOversubscription()
                        ? findings
                        : findings.plus(UnheededSettings.withoutOversubscription(review.job())))
                .warningText();
    }

    /** The valid job in the body, with its defaults. Any other ends the request. */
    JobReview reviewed(Request request, @Nullable String pathId, Capability sufficient) {
        try {
            JobReview review = JobReview.of(draftIn(request, pathId));
            requirePermitted(request.caller().permissions(), review.accepted(), sufficient);
            return review;
        } catch (InvalidJobException e) {
            throw ApiException.badRequest(String.valueOf(e.getMessage()));
        }
    }

    static void requirePermitted(Permissions may, JobSpec job, Capability sufficient) {
        ApiException.requirePermission(Rules.holdsAny(may, job.namespace(), SUBMIT_JOB, sufficient));
        job.groups().stream()
                .flatMap(group -> group.volumes().values().stream())
                .forEach(volume -> ApiException.requirePermission(may.allows(
                        Realm.HOST_VOLUME, volume.source(), volume.readOnly() ? MOUNT_READONLY : MOUNT_READWRITE)));
    }

    /** Throws unless the job's namespace exists, and lets it use what it does. */
    static void requireWelcome(ClusterState state, JobSpec job) {
        String objection = Namespaces.existing(state, job.namespace()).objectionTo(job);
        if (objection != null) {
            throw ApiException.badRequest(objection);
        }
    }

    /** The request's namespace overrides the job's, and gives its node pool to a job that names none. */
    private Draft<JobSpec> placed(Request request, Draft<JobSpec> draft) {
        String asked = Stream.of(
                        request.parameters().text("namespace"),
                        request.json().text("Namespace"),
                        draft.text(JobSpec::namespace))
                .filter(name -> !name.isEmpty() && !name.equals(Namespaces.ALL))
                .findFirst()
                .orElse(JobId.DEFAULT_NAMESPACE);
        Namespace namespace = writes.view().settings().namespaces().get(asked);
        if (namespace != null
                && !namespace.defaultPool().isEmpty()
                && draft.text(JobSpec::nodePool).isEmpty()) {
            draft.set(JobSpec::nodePool, namespace.defaultPool());
        }
        return draft.set(JobSpec::namespace, asked);
    }

    private Draft<JobSpec> draftIn(Request request, @Nullable String pathId) {
        Fields body = request.json();
        if (body.object("Job") == null) {
            throw ApiException.badRequest("Job must be specified");
        }
        Draft<JobSpec> draft = JobJson.draft(requireNonNull(body.get("Job")));
        String id = draft.text(JobSpec::id);
        if (pathId != null && !pathId.equals(id)) {
            throw ApiException.badRequest("the job's ID is \"%s\", but the path names \"%s\"".formatted(id, pathId));
        }
        String region = control.status().self().region();
        String asked = draft.text(JobSpec::region);
        if (!asked.isEmpty()
                && !asked.equals(ANY_REGION)
                && !asked.equals(region)
                && !request.parameters().has("region")) {
            throw new Elsewhere(asked);
        }
        return placed(request, draft.set(JobSpec::region, region));
    }

    /** This server's view is trusted when it admits the job, so that the usual write waits for no read. */
    private CompletableFuture<ClusterState> admitted(Request request, JobSpec spec) {
        ClusterState local = writes.view();
        Namespace namespace = local.settings().allNamespaces().get(spec.namespace());
        if (namespace != null
                && namespace.objectionTo(spec) == null
                && !local.settings().scheduler().rejectJobRegistration()
                && NodePools.exists(local, spec.nodePool())) {
            return CompletableFuture.completedFuture(local);
        }
        return writes.freshView(request).thenApply(fresh -> {
            JobChanges.requireOpenForWork(fresh);
            requireWelcome(fresh, spec);
            if (!NodePools.exists(fresh, spec.nodePool())) {
                throw ApiException.badRequest("node pool \"%s\" does not exist".formatted(spec.nodePool()));
            }
            return fresh;
        });
    }

    private static @Nullable JobSource sourceIn(Fields body) {
        Fields given = body.objectOrEmpty("Submission");
        return given.text("Source").isEmpty()
                ? null
                : new JobSource(
                        given.text("Source"),
                        given.text("Format"),
                        given.textMap("VariableFlags"),
                        given.text("Variables"));
    }

    private static long sizeOf(JobSource source) {
        return Stream.concat(
                        Stream.of(source.text(), source.variables()),
                        source.variableFlags().entrySet().stream().map(flag -> flag.getKey() + flag.getValue()))
                .mapToLong(text -> text.getBytes(StandardCharsets.UTF_8).length)
                .sum();
    }
}
