package muster.http.acl;

import java.util.List;
import java.util.stream.Stream;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.nomad.Reads;
import muster.http.nomad.Writes;

/** Every route under {@code /v1/acl/}. */
public final class AclRoutes {
    private static final List<String> SINGLE_SIGN_ON = List.of(
            "auth-methods",
            "auth-method",
            "auth-method/{rest*}",
            "binding-rules",
            "binding-rule",
            "binding-rule/{rest*}",
            "oidc/{rest*}",
            "login");

    private AclRoutes() {}

    public static List<Route> of(Reads reads, Writes writes, AclSettings settings) {
        Stream<Route> unsupported = SINGLE_SIGN_ON.stream()
                .map(path -> Route.any("/v1/acl/" + path, request -> {
                            throw new ApiException(
                                    501,
                                    "Muster does not support auth methods and binding rules: create tokens instead");
                        })
                        .needs(Rule.OPEN));
        return Stream.concat(
                        Stream.concat(
                                PolicyRoutes.of(reads, writes).stream(),
                                TokenRoutes.of(reads, writes, settings).stream()),
                        unsupported)
                .map(route -> settings.enabled() ? route : disabled(route))
                .toList();
    }

    /** User interfaces ask for their own token to learn whether they need one. */
    private static Route disabled(Route route) {
        return route.handledBy(request -> {
            if (route.pattern().equals(TokenRoutes.SELF)) {
                return Reply.json(AclJson.standIn("acls-disabled", "ACLs disabled token", List.of()))
                        .now();
            }
            throw ApiException.badRequest("ACL support disabled: set acl.enabled on the servers");
        });
    }
}
