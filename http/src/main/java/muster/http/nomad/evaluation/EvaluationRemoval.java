package muster.http.nomad.evaluation;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import muster.http.acl.Rules;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.filter.Filter;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.http.nomad.Writes;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationCommand;
import muster.protocol.evaluation.EvaluationResult;
import muster.protocol.evaluation.EvaluationStatus;
import muster.protocol.job.JobCommand;

/** Deletes evaluations, which is how an operator clears a backlog. The broker must be paused, so that none is under way. */
record EvaluationRemoval(Writes writes) {

    private static final int MOST_AT_ONCE = 500;

    Route route() {
        return Route.delete("/v1/evaluations", this::delete).needs(Rules.MANAGEMENT);
    }

    private CompletionStage<Reply> delete(Request request) {
        Fields body = request.json();
        List<String> ids = body.texts("EvalIDs");
        Filter filter = Filter.parse(body.text("Filter"));
        if (ids.isEmpty() == filter.equals(Filter.NONE)) {
            throw ApiException.badRequest("give either EvalIDs or a Filter");
        }
        return writes.freshView(request).thenCompose(state -> {
            if (!state.settings().scheduler().brokerPaused()) {
                throw new ApiException(409, "evaluations can be deleted only while the eval broker is paused");
            }
            List<Evaluation> doomed = (ids.isEmpty()
                            ? state.jobs().evaluations().keySet()
                            : ids)
                    .stream()
                            .distinct()
                            .map(id -> ApiException.found(state.evaluation(id), "eval"))
                            .filter(evaluation -> filter.accepts(() -> EvaluationJson.complete(state, evaluation)))
                            .toList();
            CompletableFuture<Long> done = CompletableFuture.completedFuture(state.index());
            for (int from = 0; from < doomed.size(); from += MOST_AT_ONCE) {
                List<Evaluation> part = doomed.subList(from, Math.min(doomed.size(), from + MOST_AT_ONCE));
                done = done.thenCompose(before -> remove(request, part));
            }
            return done.thenApply(index -> Writes.reply(index, Json.object().put("Count", doomed.size())));
        });
    }

    /** Only what has ended can be collected, so the open ones are cancelled first. */
    private CompletableFuture<Long> remove(Request request, List<Evaluation> evaluations) {
        EvaluationResult cancelled = EvaluationResult.of(EvaluationStatus.CANCELED, "deleted by an operator", 0);
        return writes.submitAll(
                        request,
                        evaluations.stream()
                                .filter(Evaluation::isOpen)
                                .map(open -> new EvaluationCommand.Finish(open.job(), open.id(), cancelled, List.of()))
                                .toList())
                .thenCompose(ended -> writes.submitAll(
                        request,
                        evaluations.stream()
                                .map(each -> new JobCommand.Collect(each.job(), List.of(each.id()), List.of(), null))
                                .toList()));
    }
}
