package muster.http.acl;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import muster.http.HttpServer;
import muster.http.RunningApi;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.protocol.agent.AgentApi;
import org.junit.jupiter.api.Test;

/** Walks every route of every port. */
class RouteRulesTest extends GuardedApi {
    /** All that takes no token. Calls under /rpc/ are for agents, which show a secret or a certificate. */
    private static final Pattern OPEN = Pattern.compile("""
            / | /ui.* | /favicon.ico | /rpc/.* | /\\.well-known/.*
            | /v1/acl/(bootstrap | token/onetime/exchange)
            | /v1/(agent/health | metrics | regions)
            | (/consul)?/v1/(status/(leader | peers) | (catalog | coordinate)/datacenters)
            """, Pattern.COMMENTS);

    /** What a search must say before it can be judged. */
    private static final String BODY = "{\"Context\": \"jobs\"}";

    private static String nameOf(Route route) {
        return new TreeSet<>(route.methods()) + " " + route.pattern();
    }

    @Test
    void everyRouteDeclaresItsRule() {
        assertThat(api.server().routes()).hasSizeGreaterThan(200);
        assertThat(api.server().routes().stream()
                        .filter(route -> route.rule() == null)
                        .map(RouteRulesTest::nameOf)
                        .distinct())
                .as("routes without needs(...)")
                .isEmpty();
    }

    @Test
    void onlyTheKnownFewAreOpen() {
        assertThat(api.server().routes().stream()
                        .filter(route -> Rule.OPEN.equals(route.rule()))
                        .filter(route ->
                                !OPEN.matcher(route.pattern()).matches() && !onlySaysThatItIsUnsupported(route))
                        .map(RouteRulesTest::nameOf)
                        .distinct())
                .isEmpty();
    }

    private boolean onlySaysThatItIsUnsupported(Route route) {
        return portsOf(route).stream()
                .allMatch(port -> send(port, "", route.methods().iterator().next(), pathAt(port, route), "")
                                .status()
                        == 501);
    }

    private String pathAt(InetSocketAddress port, Route route) {
        String path = route.pattern().replaceAll("\\{[^}]*}", "x");
        return port.equals(api.server().consulAddress()) ? path.replaceFirst("^" + AgentApi.FORWARD_PREFIX, "") : path;
    }

    @Test
    void allOthersRefuseAnUnknownTokenInTheSameWords() {
        assertThat(admitting("no-such-token", route -> true)).isEmpty();
    }

    @Test
    void aTokenWithoutRightsGetsOnlyAnswersThatAreFiltered() {
        assertThat(admitting("", route -> !Rules.FILTERED.equals(route.rule()))).isEmpty();
    }

    /** The rpc port serves the routes of both other ports, and each of those is asked too. */
    private List<String> admitting(String secret, Predicate<Route> chosen) {
        Set<String> asked = new HashSet<>();
        List<String> admitting = new ArrayList<>();
        for (Route route : api.server().routes().stream().filter(chosen).toList()) {
            if (Rule.OPEN.equals(route.rule()) || !asked.add(nameOf(route))) {
                continue;
            }
            for (String method : route.methods()) {
                for (InetSocketAddress port : portsOf(route)) {

                    RunningApi.Response answer =
                            send(port, secret, method, pathAt(port, route), method.startsWith("P") ? BODY : "");
                    if (answer.status() != 403 || !answer.text().equals("Permission denied")) {
                        admitting.add(
                                "%s %s: %d %s".formatted(method, route.pattern(), answer.status(), answer.text()));
                    }
                }
            }
        }
        return admitting;
    }

    private List<InetSocketAddress> portsOf(Route route) {
        HttpServer server = api.server();
        if (route.pattern().startsWith(AgentApi.FORWARD_PREFIX)) {
            return List.of(server.rpcAddress(), server.consulAddress());
        }
        // Only the API's routes take a region, though not all of the web UI's do.
        return route.parameters().contains("region") || route.pattern().startsWith("/v1/ui/")
                ? List.of(server.httpAddress(), server.rpcAddress())
                : List.of(server.consulAddress());
    }
}
