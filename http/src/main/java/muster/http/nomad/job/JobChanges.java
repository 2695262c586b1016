package muster.http.nomad.job;

import static java.util.Objects.requireNonNullElse;
import static muster.protocol.acl.Capability.REVERT_JOB;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import muster.http.edge.ApiException;
import muster.http.edge.Parameters;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Reads;
import muster.http.nomad.Writes;
import muster.http.nomad.allocation.Amendments;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.Transition;
import muster.protocol.entity.Ids;
import muster.protocol.entity.Outcome;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationCommand;
import muster.protocol.evaluation.Trigger;
import muster.protocol.job.Job;
import muster.protocol.job.JobCommand;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.job.VersionTag;
import muster.protocol.row.Table;
import muster.protocol.spec.check.JobValidator;
import muster.protocol.view.ClusterState;

/** Changes to a job that exists. */
final class JobChanges {
    private final Writes writes;

    JobChanges(Writes writes) {
        this.writes = writes;
    }

    /** The reply to a command that may have made a version and an evaluation. */
    static Reply registered(Writes writes, JobId job, String evaluationId, Outcome outcome, String warnings) {
        long specIndex = writes.view().stamp(Table.JOB_SPEC.row(job)).modifyIndex();
        // A later writer may already have changed or purged the job.
        if (outcome instanceof Outcome.Applied applied && (specIndex == 0 || specIndex > applied.last())) {
            specIndex = applied.first();
        }
        ObjectNode json = Reads.envelope(outcome.reached()).setAll(writes.evaluated(evaluationId));
        return Writes.reply(
                outcome.reached(), json.put("JobModifyIndex", specIndex).put("Warnings", warnings));
    }

    static void requireOpenForWork(ClusterState state) {
        if (state.settings().scheduler().rejectJobRegistration()) {
            throw new ApiException(
                    403, "registering, dispatching and scaling jobs is disabled by the scheduler's configuration");
        }
    }

    /** 0 stands for the job's own. */
    static int evaluationPriority(String name, long priority) {
        if (priority < 0 || priority > JobValidator.HIGHEST_PRIORITY) {
            throw ApiException.badRequest(
                    "%s must be from 1 to %d, not %d".formatted(name, JobValidator.HIGHEST_PRIORITY, priority));
        }
        return (int) priority;
    }

    private CompletableFuture<Reply> change(Request request, JobCommand command, String evaluationId) {
        return writes.submit(request, command)
                .thenApply(outcome -> registered(writes, command.job(), evaluationId, outcome, ""));
    }

    CompletionStage<Reply> stop(Request request) {
        Parameters parameters = request.parameters();
        JobCommand.Stop stop = new JobCommand.Stop(
                Namespaces.job(request),
                parameters.flag("purge"),
                Ids.random(),
                evaluationPriority("eval_priority", parameters.number("eval_priority", 0)));
        if (!parameters.flag("no_shutdown_delay")) {
            return change(request, stop, stop.evaluationId());
        }
        return writes.freshView(request)
                .thenCompose(state -> writes.submitAll(
                        request,
                        Amendments.of(
                                state.allocationsOf(stop.job()).stream().filter(Allocation::isLive),
                                each -> new AllocationEvent.AllocationHurried(each.id()))))
                .thenCompose(hurried -> change(request, stop, stop.evaluationId()));
    }

    CompletionStage<Reply> evaluate(Request request) {
        JobId job = Namespaces.job(request);
        boolean force = request.json().objectOrEmpty("EvalOptions").flag("ForceReschedule");
        return writes.freshView(request).thenCompose(state -> {
            JobVersion current = ApiException.found(state.currentVersion(job), "job");
            Evaluation evaluation = Evaluation.pending(Ids.random(), current, Trigger.JOB_REGISTER);
            Stream<Allocation> failed = state.allocationsOf(job).stream()
                    .filter(allocation -> force && allocation.clientStatus() == ClientStatus.FAILED)
                    .filter(allocation -> state.nextAllocation(allocation.id()) == null);
            return writes.submitAll(
                            request,
                            Amendments.of(
                                    failed,
                                    each -> new AllocationEvent.AllocationMarked(
                                            each.id(), Transition.FORCE_RESCHEDULE)))
                    .thenCompose(
                            marked -> writes.submit(request, new EvaluationCommand.Evaluate(evaluation, false), marked))
                    .thenApply(outcome -> registered(writes, job, evaluation.id(), outcome, ""));
        });
    }

    CompletionStage<Reply> revert(Request request) {
        Fields body = request.json();
        String evaluationId = Ids.random();
        int version = requireNonNullElse(body.count("JobVersion"), 0);
        JobCommand revert = new JobCommand.Revert(
                Namespaces.job(request), version, body.count("EnforcePriorVersion"), evaluationId);
        return writes.freshView(request).thenCompose(state -> {
            requireOpenForWork(state);
            JobVersion wanted = Job.orEmpty(state.job(revert.job()), revert.job())
                    .versions()
                    .get(version);
            if (wanted != null) {
                JobIntake.requirePermitted(request.caller().permissions(), wanted.spec(), REVERT_JOB);
                JobIntake.requireWelcome(state, wanted.spec());
            }
            return change(request, revert, evaluationId);
        });
    }

    CompletionStage<Reply> setStability(Request request) {
        Fields body = request.json();
        int version = requireNonNullElse(body.count("JobVersion"), 0);
        return writes.submit(
                        request, new JobCommand.SetStability(Namespaces.job(request), version, body.flag("Stable")))
                .thenApply(outcome -> Writes.reply(outcome.reached(), Json.object()));
    }

    CompletionStage<Reply> tag(Request request) {
        Fields body = request.json();
        JobCommand.Tag tag = new JobCommand.Tag(
                Namespaces.job(request),
                body.flag("Latest") ? null : body.count("Version"),
                request.path("tag"),
                body.text("Description"));
        return writes.submit(request, tag)
                .thenApply(outcome -> Writes.reply(
                        outcome.reached(),
                        StoredJobJson.tag(new VersionTag(
                                tag.name(), tag.description(), writes.view().time()))));
    }

    CompletionStage<Reply> untag(Request request) {
        return writes.submit(request, new JobCommand.Untag(Namespaces.job(request), request.path("tag")))
                .thenApply(outcome -> Writes.reply(outcome.reached(), Json.object()));
    }
}
