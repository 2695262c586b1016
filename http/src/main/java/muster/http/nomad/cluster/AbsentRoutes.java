package muster.http.nomad.cluster;

import java.util.List;
import muster.http.edge.ApiException;
import muster.http.edge.Route;
import muster.http.edge.Rule;

/** What Nomad's operator commands call and Muster lacks. Each answer says what takes its place. */
public final class AbsentRoutes {
    private static final String NODE_IDENTITY =
            "node identities and introduction tokens: a client has a secret of its own, and tls.rpc decides who may register";

    private AbsentRoutes() {}

    public static List<Route> all() {
        return List.of(
                absent("/v1/agent/keyring/{action}", "gossip keys: tls.rpc encrypts the traffic between servers"),
                absent("/v1/agent/monitor/export", "exporting logs: an agent logs only to standard error"),
                absent("/v1/acl/identity/client-introduction-token", NODE_IDENTITY),
                absent("/v1/client/identity", NODE_IDENTITY),
                absent("/v1/client/identity/renew", NODE_IDENTITY));
    }

    private static Route absent(String path, String feature) {
        return Route.any(path, request -> {
                    throw new ApiException(501, "Muster does not support " + feature);
                })
                .needs(Rule.OPEN);
    }
}
