package muster.http.consul;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import muster.http.HttpServer;
import muster.http.HttpSettings;
import muster.http.RunningApi;
import muster.http.Wire;
import muster.protocol.agent.AgentApi;
import muster.protocol.catalog.SampleServices;
import muster.protocol.schema.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ConsulApiTest {
    @RegisterExtension
    final RunningApi api = new RunningApi();

    private final ConsulCaller consul = new ConsulCaller(api);

    @Test
    void aServersOwnPortHandsAgentRoutesToItsAgent() {
        AgentApi echo = call -> CompletableFuture.completedFuture(new AgentApi.Answer(
                404,
                "text/plain; charset=utf-8",
                Bytes.utf8(String.join(
                        " ",
                        call.method(),
                        call.path(),
                        call.query(),
                        call.body().toBase64()))));
        HttpSettings settings =
                HttpSettings.at(RunningApi.ANY_PORT, RunningApi.ANY_PORT).withConsul(RunningApi.ANY_PORT);
        try (HttpServer server = HttpServer.start(settings, api.cluster, echo)) {
            InetSocketAddress port = server.consulAddress();
            RunningApi.begin(port, "PUT", "/v1/agent/check/pass/a%2Fb?note=x", "one")
                    .join()
                    .isRefused(404, "PUT /v1/agent/check/pass/a%2Fb note=x b25l");
            assertThat(RunningApi.begin(port, "GET", "/v1/agent/members", "")
                            .join()
                            .json())
                    .isEmpty();
            assertThat(RunningApi.begin(port, "PUT", "/v1/kv/a", "one").join().text())
                    .isEqualTo("true");
        }
    }

    @Test
    void membersAreTheAgentsAndAreListedWithoutALeader() {
        api.cluster.must(SampleServices.server("server-1"));
        api.cluster.must(SampleServices.sync("lost", List.of()));
        consul.register("external", "web", "web", "passing", "");
        assertThat(consul.get("status/leader").text()).isEqualTo("\"127.0.0.1:4647\"");
        api.cluster.leaderless = true;

        JsonNode members = consul.get("agent/members?segment=_all").json();
        assertThat(members.findValuesAsText("role")).containsExactly("node", "consul");
        assertThat(members.findValuesAsText("Status")).containsExactly("4", "1");
        assertThat(consul.get("agent/members?wan=1").each("Name")).containsExactly("server-1.dc1");
        assertThat(consul.get("status/leader").text()).isEqualTo("\"\"");
        assertThat(consul.get("status/peers").text()).isEqualTo("[\"127.0.0.1:4647\"]");
        assertThat(consul.get("catalog/datacenters").text()).isEqualTo("[\"dc1\"]");
        assertThat(consul.get("operator/raft/configuration")
                        .json()
                        .at("/Servers/0/Node")
                        .asText())
                .isEqualTo("server-1");
        assertThat(consul.get("coordinate/nodes?stale").text()).isEqualTo("[]");
        consul.get("catalog/nodes").isRefused(503, "leader");
    }

    @Test
    void whatIsOutOfScopeIsNamed() {
        Map.of(
                        "connect/intentions", "Connect",
                        "health/connect/web", "Connect",
                        "agent/connect/ca/roots", "Connect",
                        "query", "prepared queries",
                        "query/id/execute", "prepared queries",
                        "partitions", "partitions",
                        "kv/a?partition=east", "partitions",
                        "catalog/services?ns=team", "namespaces",
                        "health/service/web?peer=west", "peering")
                .forEach((path, feature) -> consul.get(path).isRefused(501, feature));
        assertThat(consul.get("catalog/services?ns=default&partition=default").text())
                .isEqualTo("{}");
    }

    @Test
    void aNamedWatchOfEachTypeStreamsWhatItsRouteGives() {
        consul.put("kv/app/key", "one");
        consul.register("a", "web-1", "web", "passing", "'eu'");
        consul.register("a", "web-2", "web", "critical", "'eu'");
        consul.put("event/fire/deploy", "v1");
        Map.of(
                        "'Type': 'keyprefix', 'Prefix': '/'", "kv/?recurse",
                        "'type': 'services'", "catalog/services",
                        "'Type': 'nodes'", "catalog/nodes",
                        "'Type': 'service', 'Service': 'web', 'Tag': 'eu', 'PassingOnly': true",
                                "health/service/web?passing",
                        "'Type': 'checks', 'State': 'critical'", "health/state/critical",
                        "'Type': 'checks', 'Service': 'web'", "health/checks/web",
                        "'Type': 'event', 'Name': 'deploy'", "event/list?name=deploy")
                .forEach((definition, route) -> {
                    long defined =
                            api.put("/v1/watch/w", "{" + definition + "}").index();
                    assertThat(api.stream("/v1/watch/w/stream").frame().data())
                            .isNotEmpty()
                            .isEqualTo(consul.get(route).json());
                    assertThat(api.put("/v1/watch/w", api.get("/v1/watch/w").json())
                                    .index())
                            .as("put back")
                            .isEqualTo(defined);
                });

        api.put("/v1/watch/w", "{'Type': 'key', 'Key': 'app/key'}");
        Wire key = api.stream("/v1/watch/w/stream");
        assertThat(key.frame().data()).isEqualTo(consul.get("kv/app/key").json().get(0));
        consul.delete("kv/app/key");
        assertThat(key.frame().event()).isEqualTo("absent");
    }

    @Test
    void aBadNamedWatchIsRefusedByItsField() {
        api.put("/v1/watch/w", "{'Type': 'key'}").isRefused(400, "Key");
        api.put("/v1/watch/w", "{'Type': 'nodes', 'Prefix': 'a'}").isRefused(400, "Prefix");
        api.put("/v1/watch/w", "{'Type': 'checks', 'State': 'poorly'}").isRefused(400, "State");
        api.put("/v1/watch/w", "{'Type': 'checks', 'State': 'any', 'Service': 'web'}")
                .isRefused(400, "not both");
    }
}
