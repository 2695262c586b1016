package muster.http.nomad.cluster;

import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import muster.http.acl.Rules;
import muster.http.edge.Reply;
import muster.http.edge.Route;
import muster.http.edge.Usage;
import muster.http.json.Json;
import muster.http.metrics.Meters;
import muster.protocol.acl.Token;
import muster.protocol.control.ControlPlane;

/** Names the source of a flood, as a route and as metrics. */
public record LoadReport(ControlPlane control, Usage usage) {
    private static final int MOST_LISTED = 100;
    private static final int MOST_SERIES = 10;

    public Route route() {
        return Route.get("/v1/agent/load", request -> {
                    Addressee.requireThisServer(request, control);
                    return Reply.json(report(request.caller().permissions().isManagement()))
                            .now();
                })
                .taking("server_id")
                .pooled()
                .needs(Rules.AGENT_READ);
    }

    private ObjectNode report(boolean withNames) {
        List<Usage.Holding> holdings = usage.holdings();
        ObjectNode json = Json.object()
                .put("Server", control.status().self().fullName())
                .put("Held", holdings.stream().mapToLong(Usage.Holding::total).sum());
        json.set(
                "Holders",
                Json.array(
                        first(MOST_LISTED, holdings),
                        holding -> source(holding.source(), withNames)
                                .put("Queries", holding.queries())
                                .put("Streams", holding.streams())
                                .set("Routes", Json.object(holding.routes(), LongNode::valueOf))));
        return json.set(
                "Costs",
                Json.array(
                        first(MOST_LISTED, usage.costs()),
                        cost -> source(cost.source(), withNames)
                                .put("Route", cost.route())
                                .put("Requests", cost.requests())
                                .put("Refused", cost.refused())
                                .put("Seconds", cost.seconds())
                                .put("Bytes", cost.bytes())
                                .put("Share", cost.share())));
    }

    private ObjectNode source(Usage.Source source, boolean withNames) {
        Token token = withNames ? control.view().access().tokens().get(source.caller()) : null;
        return Json.object()
                .put("Caller", source.caller())
                .put("TokenName", token == null ? "" : token.name())
                .put("Address", source.address());
    }

    public void measure(Meters meters) {
        for (Usage.Holding holding : first(MOST_SERIES, usage.holdings())) {
            String[] tags = {
                "caller", holding.source().caller(), "address", holding.source().address()
            };
            meters.gauge("nomad.http.held.queries", (double) holding.queries(), tags);
            meters.gauge("nomad.http.held.streams", (double) holding.streams(), tags);
        }
        for (Usage.Cost cost : first(MOST_SERIES, usage.costs())) {
            String[] tags = {
                "caller", cost.source().caller(), "address", cost.source().address(), "route", cost.route()
            };
            meters.gauge("nomad.http.cost.share", cost.share(), tags);
            meters.gauge("nomad.http.cost.requests", (double) cost.requests(), tags);
            meters.gauge("nomad.http.cost.seconds", cost.seconds(), tags);
        }
    }

    private static <T> List<T> first(int count, List<T> all) {
        return all.subList(0, Math.min(count, all.size()));
    }
}
