package muster.http.nomad.node;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import muster.http.acl.Rules;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.http.nomad.Reads;
import muster.http.nomad.Writes;
import muster.protocol.allocation.Allocation;
import muster.protocol.entity.Ids;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationCommand;
import muster.protocol.evaluation.Trigger;
import muster.protocol.node.Node;
import muster.protocol.node.NodeCommand;
import muster.protocol.row.Table;
import muster.protocol.settings.NodePool;

/** Every route of nodes. */
public final class NodeRoutes {
    private final Writes writes;

    private NodeRoutes(Writes writes) {
        this.writes = writes;
    }

    public static List<Route> of(Reads reads, Writes writes) {
        NodeRoutes routes = new NodeRoutes(writes);
        return List.of(
                reads.list("/v1/nodes", (request, listing) -> NodeQueries.All.of(request, NodePool.ALL, listing))
                        .taking("resources", "os")
                        .needs(Rules.NODE_READ),
                reads.route("/v1/node/{id}", request -> NodeQueries.ONE.of(request.path("id")))
                        .needs(Rules.NODE_READ),
                Route.put("/v1/node/{id}/eligibility", routes::setEligibility).needs(Rules.NODE_WRITE),
                Route.put("/v1/node/{id}/drain", routes::drain).needs(Rules.NODE_WRITE),
                Route.put(
                                "/v1/node/{id}/purge",
                                request -> routes.change(request, new NodeCommand.Remove(request.path("id"), false)))
                        .needs(Rules.NODE_WRITE),
                Route.put("/v1/node/{id}/evaluate", routes::evaluate).needs(Rules.NODE_WRITE));
    }

    private CompletionStage<Reply> setEligibility(Request request) {
        String wanted = request.json().text("Eligibility");
        if (!wanted.equals("eligible") && !wanted.equals("ineligible")) {
            throw ApiException.badRequest(
                    "Eligibility must be \"eligible\" or \"ineligible\", not \"%s\"".formatted(wanted));
        }
        return change(request, new NodeCommand.SetEligibility(request.path("id"), wanted.equals("eligible")));
    }

    private CompletionStage<Reply> drain(Request request) {
        Fields body = request.json();
        Fields spec = body.object("DrainSpec");
        String id = request.path("id");
        return change(
                request,
                spec == null
                        ? new NodeCommand.EndDrain(id, false, body.flag("MarkEligible"), body.textMap("Meta"))
                        : new NodeCommand.StartDrain(
                                id,
                                Duration.ofNanos(spec.number("Deadline", 0)),
                                spec.flag("IgnoreSystemJobs"),
                                body.textMap("Meta")));
    }

    private CompletionStage<Reply> change(Request request, NodeCommand command) {
        return writes.submit(request, command)
                .thenApply(outcome -> updated(command.nodeId(), outcome.reached(), List.of()));
    }

    /** Evaluates each job that has allocations on the node, or should have one on every node. */
    private CompletionStage<Reply> evaluate(Request request) {
        return writes.freshView(request).thenCompose(state -> {
            Node node = ApiException.found(state.node(request.path("id")), "node");
            List<Evaluation> evaluations = Stream.concat(
                            node.allocations().values().stream().map(Allocation::job),
                            state.jobs().everyNodeJobs().values().stream())
                    .distinct()
                    .map(state::currentVersion)
                    .filter(job -> job != null && !job.isTemplate())
                    .map(job -> Evaluation.pending(Ids.random(), requireNonNull(job), Trigger.NODE_UPDATE)
                            .concerning(node.id()))
                    .toList();
            return writes.submitAll(
                            request,
                            evaluations.stream()
                                    .map(each -> new EvaluationCommand.Evaluate(each, false))
                                    .toList())
                    .thenApply(index -> updated(
                            node.id(),
                            Math.max(index, state.index()),
                            evaluations.stream().map(Evaluation::id).toList()));
        });
    }

    private Reply updated(String nodeId, long index, List<String> evaluationIds) {
        ObjectNode json = Json.object()
                .put(
                        "NodeModifyIndex",
                        writes.view().stamp(Table.NODE.row(nodeId)).modifyIndex())
                .put("EvalCreateIndex", evaluationIds.isEmpty() ? 0 : index);
        return Writes.reply(index, json.set("EvalIDs", Json.textsOrNull(evaluationIds)));
    }
}
