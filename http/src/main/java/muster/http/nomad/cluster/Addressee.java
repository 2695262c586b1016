package muster.http.nomad.cluster;

import java.util.List;
import java.util.stream.Stream;
import muster.http.edge.ApiException;
import muster.http.edge.Request;
import muster.http.region.Elsewhere;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.ControlPlane;
import muster.protocol.control.ServerInfo;
import muster.protocol.control.UnavailableException;

/** Finds the server that a request about one agent names. */
final class Addressee {
    private Addressee() {}

    /** Has another server answer if {@code server_id} names one: by its name, with or without its region, its id, or as "leader". */
    static void requireThisServer(Request request, ControlPlane control) {
        String wanted = request.parameters().text("server_id");
        if (wanted.isEmpty()) {
            return;
        }
        ClusterStatus status = control.status();
        ServerInfo server = wanted.equals("leader")
                ? status.leader()
                : Stream.concat(
                                status.members().stream().map(ClusterStatus.Member::server),
                                control.view().settings().regions().values().stream()
                                        .flatMap(List::stream))
                        .filter(each -> isCalled(each, wanted))
                        .findFirst()
                        .orElseThrow(() -> ApiException.notFound("server \"%s\" not found".formatted(wanted)));
        if (server == null) {
            throw new UnavailableException("No cluster leader");
        }
        if (!server.equals(status.self())) {
            throw server.region().equals(status.self().region())
                    ? new Elsewhere(server)
                    : new Elsewhere(server.region());
        }
    }

    static boolean isCalled(ServerInfo server, String name) {
        return List.of(server.name(), server.fullName(), server.id()).contains(name);
    }
}
