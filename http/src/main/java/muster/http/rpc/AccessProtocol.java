package muster.http.rpc;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import muster.http.acl.Callers;
import muster.http.acl.Identities;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.nomad.Writes;
import muster.protocol.acl.Caller;
import muster.protocol.acl.NodeRights;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.control.Consistency;
import muster.protocol.control.ControlPlane;
import muster.protocol.rpc.Identify;
import muster.protocol.rpc.RecordExec;
import muster.protocol.rpc.Rpc;
import muster.protocol.view.ClusterState;

/** The server's end of what agents call to learn who may do what, to get identities, and to have exec sessions recorded. */
public final class AccessProtocol {
    private static final int MOST_WORDS = 256;
    private static final int LONGEST_WORD = 1024;

    private final ControlPlane control;
    private final Callers callers;
    private final Identities identities;

    public AccessProtocol(ControlPlane control, Callers callers, Identities identities) {
        this.control = control;
        this.callers = callers;
        this.identities = identities;
    }

    public List<Route> routes() {
        return List.of(
                ClientProtocol.route(Rpc.IDENTIFY, this::identify),
                ClientProtocol.route(
                        Rpc.SIGN,
                        (request, asked) -> identities.sign(
                                request,
                                ClientProtocol.authenticated(request, control.view())
                                        .id(),
                                asked)),
                ClientProtocol.route(Rpc.EXEC, this::recordExec));
    }

    /** It tells no more than the secret's bearer can ask for at the API. Only a secret that is unknown here waits for the leader. */
    private CompletionStage<Identify.Answer> identify(Request request, Identify asked) {
        ClusterState local = control.view();
        Identify.Answer answer = callers.describe(asked.secret(), local);
        return (answer.valid() && local.index() > 0)
                        || (local.index() > 0 && control.status().leader() == null)
                ? CompletableFuture.completedFuture(answer)
                : request.resuming(control.read(Consistency.DEFAULT))
                        .thenApply(fresh -> callers.describe(asked.secret(), fresh));
    }

    private CompletionStage<RecordExec.Answer> recordExec(Request request, RecordExec exec) {
        return request.resuming(control.read(Consistency.DEFAULT)).thenCompose(state -> {
            Allocation allocation =
                    ClientProtocol.authenticated(request, state).allocations().get(exec.allocationId());
            Caller caller = callers.isEnforced() ? callers.identify(exec.secret(), state) : Caller.UNCHECKED;
            if (allocation == null
                    || caller == null
                    || !NodeRights.toExec(
                            caller.permissions(),
                            allocation.job().namespace(),
                            requireNonNull(state.versionOf(allocation).spec().group(allocation.group())),
                            exec.task())) {
                return CompletableFuture.completedFuture(new RecordExec.Answer(false));
            }
            var session = new AllocationEvent.ExecSessionStarted(
                    allocation.id(),
                    cut(exec.task()),
                    exec.command().stream()
                            .limit(MOST_WORDS)
                            .map(AccessProtocol::cut)
                            .toList());
            return request.resuming(control.submit(
                            new AllocationCommand.NoteExec(allocation.nodeId(), session), caller.origin()))
                    .thenApply(Writes::accepted)
                    .thenApply(recorded -> new RecordExec.Answer(true));
        });
    }

    private static String cut(String word) {
        return word.length() > LONGEST_WORD ? word.substring(0, LONGEST_WORD) + "..." : word;
    }
}
