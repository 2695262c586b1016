package muster.http.nomad.cluster;

import java.util.List;
import java.util.concurrent.CompletionStage;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.rpc.RelayRoutes;
import muster.http.rpc.Switchboard;
import muster.protocol.agent.Diagnostics;
import muster.protocol.control.ControlPlane;
import org.apache.pekko.NotUsed;
import org.apache.pekko.http.javadsl.model.ContentTypes;
import org.apache.pekko.japi.Pair;
import org.apache.pekko.stream.javadsl.Source;
import org.apache.pekko.util.ByteString;

/** An agent's log, host and profiles: this server's own, or those of the server or the node that the request names. */
public record DiagnosticRoutes(ControlPlane control, Diagnostics diagnostics, Switchboard switchboard) {
    public List<Route> routes() {
        return List.of(
                route("host"),
                route("monitor").taking("log_level", "log_json", "log_include_location", "plain"),
                route(Diagnostics.PROFILES + "{profile}").taking("seconds", "debug", "gc"));
    }

    private Route route(String operation) {
        String pattern = Diagnostics.PREFIX + operation;
        return Route.get(pattern, this::serve)
                .taking("server_id", "node_id")
                .pooled()
                .needs(ask -> Diagnostics.permits(ask.may(), pattern));
    }

    private CompletionStage<Reply> serve(Request request) {
        String nodeId = request.parameters().text("node_id");
        if (!nodeId.isEmpty()) {
            if (!request.parameters().text("server_id").isEmpty()) {
                throw ApiException.badRequest("give node_id or server_id, not both");
            }
            return RelayRoutes.toNode(control, switchboard, request, nodeId);
        }
        Addressee.requireThisServer(request, control);
        request.park();
        Diagnostics.Output output;
        try {
            output = diagnostics.open(
                    request.rawPath().substring(Diagnostics.PREFIX.length()), request.parameters()::text);
        } catch (Diagnostics.Declined e) {
            throw new ApiException(e.status(), String.valueOf(e.getMessage()));
        }
        request.onEnd(output::close);
        Source<ByteString, NotUsed> pieces = Source.unfoldAsync(
                output,
                from -> from.next()
                        .thenApply(piece ->
                                piece.map(bytes -> Pair.create(from, ByteString.fromArrayUnsafe(bytes.toArray())))));
        return Reply.stream(ContentTypes.parse(output.contentType()), pieces).now();
    }
}
