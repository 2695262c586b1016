package muster.http.nomad;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.json.Json;
import muster.protocol.control.Consistency;
import muster.protocol.control.ControlPlane;
import muster.protocol.entity.Command;
import muster.protocol.entity.Outcome;
import muster.protocol.entity.Refusal;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;

/** Submits a request's commands in its caller's name, and words their outcomes as Nomad does. */
public final class Writes {
    private final ControlPlane control;

    public Writes(ControlPlane control) {
        this.control = control;
    }

    /** This server's view, which includes every outcome that has been handed out here. */
    public ClusterState view() {
        return control.view();
    }

    /** A view that includes every acknowledged write, for what must be checked before a command is sent. */
    public CompletableFuture<ClusterState> freshView(Request request) {
        return request.resuming(control.read(Consistency.DEFAULT));
    }

    /** Renewals are not journaled. A {@link #freshView} that follows shows that the leader has heard. */
    public void renew(String variableKey) {
        control.renewSession(variableKey);
    }

    /** Completes with a refusal too. */
    public CompletableFuture<Outcome> attempt(Request request, Command<?> command) {
        return request.resuming(control.submit(command, request.caller().origin()));
    }

    /** The same for a route that has no more to do than word the outcome. */
    public CompletableFuture<Outcome> attemptInline(Request request, Command<?> command) {
        return request.resumingInline(control.submit(command, request.caller().origin()));
    }

    /** Fails the request if the command is refused. */
    public CompletableFuture<Outcome> submit(Request request, Command<?> command) {
        return attempt(request, command).thenApply(Writes::accepted);
    }

    /** Submits a command that follows from the entry at {@code cause}. */
    public CompletableFuture<Outcome> submit(Request request, Command<?> command, long cause) {
        return request.resuming(
                        control.submit(command, request.caller().origin().causedBy(cause)))
                .thenApply(Writes::accepted);
    }

    /** Submits commands to different entities side by side, and gives the highest index that they reached, or 0. */
    public CompletableFuture<Long> submitAll(Request request, Collection<? extends Command<?>> commands) {
        CompletableFuture<Long> highest = CompletableFuture.completedFuture(0L);
        for (Command<?> command : commands) {
            highest = highest.thenCombine(submit(request, command).thenApply(Outcome::reached), Math::max);
        }
        return highest;
    }

    public static Outcome accepted(Outcome outcome) {
        if (outcome instanceof Refusal refusal) {
            throw ApiException.of(refusal);
        }
        return outcome;
    }

    public static boolean conflicts(Outcome outcome) {
        return outcome instanceof Refusal refusal && refusal.code() == Refusal.Code.CONFLICT;
    }

    /** Names the evaluation if the command created it. */
    public ObjectNode evaluated(String evaluationId) {
        long created = view().stamp(Table.EVALUATION.row(evaluationId)).createIndex();
        return Json.object().put("EvalID", created == 0 ? "" : evaluationId).put("EvalCreateIndex", created);
    }

    public static Reply reply(long index, ObjectNode body) {
        return indexed(index, Reply.json(body.put("Index", index)));
    }

    public static Reply indexed(long index, Reply reply) {
        return reply.with("X-Nomad-Index", Long.toString(index));
    }
}
