package muster.http.ui;

import static java.util.Objects.requireNonNullElse;
import static muster.protocol.acl.Capability.READ;
import static muster.protocol.acl.Capability.READ_JOB;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import muster.http.acl.Rules;
import muster.http.audit.ReadableEntries;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.json.Json;
import muster.http.nomad.Reads;
import muster.http.nomad.Visible;
import muster.protocol.acl.Realm;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.ControlPlane;
import muster.protocol.control.ServerInfo;

/** The reads that exist for the web UI alone. Their shapes follow its pages, and may change with them. */
public final class UiRoutes {
    private static final String CONSUL_PREFIX = "/v1/ui/consul";

    private UiRoutes() {}

    public static List<Route> of(ControlPlane control, Reads reads, boolean aclEnabled) {
        return List.of(
                Route.get(
                                "/v1/ui/status",
                                request -> status(request, control, aclEnabled).now())
                        .needs(Rules.FILTERED),
                Route.get("/v1/ui/activity", new Activity(control)::answer)
                        .taking("step")
                        .needs(ReadableEntries.RULE),
                reads.route(
                                "/v1/ui/allocations",
                                request -> new AllocationRows(
                                        Visible.of(request, READ_JOB),
                                        request.parameters().text("job"),
                                        request.parameters().text("node")))
                        .taking("job", "node")
                        .needs(Rules.listing(READ_JOB)));
    }

    /** A page cannot call Consul's port, which is another origin. So the routes that it needs are served here too. */
    public static List<Route> borrowedFrom(List<Route> consul) {
        return consul.stream()
                .filter(route -> route.pattern().matches("/v1/(kv|health/|catalog/services).*"))
                .map(route -> route.under(CONSUL_PREFIX))
                .toList();
    }

    /** Answered from memory, since it matters most when there is no leader. */
    private static Reply status(Request request, ControlPlane control, boolean aclEnabled) {
        ClusterStatus status = control.status();
        ObjectNode json = Json.object()
                .put("AclEnabled", aclEnabled)
                .put("Region", status.self().region())
                .put("Time", Json.time(Instant.now()))
                .put("Index", control.view().index())
                .put("HasLeader", status.leader() != null)
                .put("JournalProblem", requireNonNullElse(status.journalProblem(), ""));
        boolean seesServers = request.caller().permissions().allows(Realm.NODE, READ);
        json.set("Servers", seesServers ? Json.array(status.members(), member -> server(member, status)) : null);
        return Reply.json(json);
    }

    private static ObjectNode server(ClusterStatus.Member member, ClusterStatus status) {
        ServerInfo server = member.server();
        return Json.object()
                .put("Name", server.name())
                .put("Address", server.httpAddress())
                .put("Datacenter", server.datacenter())
                .put("Version", server.version())
                .put("Alive", member.alive())
                .put("Leader", server.equals(status.leader()));
    }
}
