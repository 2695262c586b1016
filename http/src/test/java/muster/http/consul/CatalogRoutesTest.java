package muster.http.consul;

import static muster.http.RunningApi.escaped;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import muster.http.RunningApi;
import muster.http.RunningApi.Response;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CatalogRoutesTest {
    @RegisterExtension
    final RunningApi api = new RunningApi();

    private final ConsulCaller consul = new ConsulCaller(api);

    @BeforeEach
    void registerThreeInstances() {
        consul.register("a", "api-1", "api", "passing", "'eu', 'v1'");
        consul.register("a", "api-2", "api", "warning", "'eu'");
        consul.register("b", "api-3", "api", "critical", "'us'");
    }

    @Test
    void theCatalogIsReadByServiceAndByNode() {
        assertThat(consul.get("catalog/services").text()).isEqualTo("{\"api\":[\"eu\",\"us\",\"v1\"]}");
        assertThat(consul.get("catalog/services?filter=" + escaped("NodeMeta.name == b"))
                        .text())
                .isEqualTo("{\"api\":[\"us\"]}");
        assertThat(consul.get("catalog/service/API?tag=eu&tag=V1").each("ServiceID"))
                .containsExactly("api-1");
        assertThat(consul.get("catalog/nodes?node-meta=name:b").each("Node")).containsExactly("b");
        assertThat(consul.get("catalog/node/a")
                        .json()
                        .at("/Services/api-2/Port")
                        .asInt())
                .isEqualTo(80);
        assertThat(consul.get("catalog/node-services/b")
                        .json()
                        .at("/Services/0/ID")
                        .asText())
                .isEqualTo("api-3");
        assertThat(consul.get("catalog/node/nowhere").text()).isEqualTo("null");
        assertThat(consul.get("catalog/service/nothing").text()).isEqualTo("[]");
    }

    @Test
    void healthIsNarrowedByStatusTagAndExpression() {
        assertThat(instances("passing=false")).containsExactly("api-1", "api-2", "api-3");
        assertThat(instances("passing")).containsExactly("api-1");
        assertThat(instances("tag=eu")).containsExactly("api-1", "api-2");
        assertThat(instances("filter=" + escaped("Checks.Status != passing and \"eu\" in Service.Tags")))
                .containsExactly("api-2");
        assertThat(consul.get("health/state/critical").each("CheckID")).containsExactly("service:api-3");
        assertThat(consul.get("health/node/a").each("Status")).containsExactly("passing", "warning");
        assertThat(consul.get("health/checks/api").each("ServiceName")).containsExactly("api", "api", "api");
        consul.get("health/state/poorly").isRefused(400, "poorly");
        consul.get("health/service/api?filter=" + escaped("Servise.Port == 1")).isRefused(400, "Servise");
        consul.get("health/service/none?filter=" + escaped("Servise.Port == 1")).isRefused(400, "Servise");
        assertThat(consul.get("health/state/unknown").json()).isEmpty();
        consul.get("health/service/").isRefused(400, "service name");
    }

    @Test
    void aBlockingReadWakesOnlyWhenItsOwnResultChanges() {
        CompletableFuture<Response> passing = consul.blocked("health/service/api?passing");
        CompletableFuture<Response> unborn = consul.blocked("health/service/db");
        CompletableFuture<Response> names = consul.blocked("catalog/services");
        consul.register("a", "api-2", "api", "critical", "'eu'");
        consul.register("b", "api-4", "api", "critical", "'us'");

        consul.register("b", "db-1", "db", "passing", "");
        consul.register("a", "api-1", "api", "critical", "'eu', 'v1'");
        assertThat(passing.join().json()).isEmpty();
        assertThat(unborn.join().json()).hasSize(1);
        assertThat(names.join().json().has("db")).isTrue();
    }

    @Test
    void deregisteringTakesAlongWhatDependsOnIt() {
        consul.put("catalog/deregister", "{'Node': 'a', 'ServiceID': 'api-1'}");
        consul.put("catalog/deregister", "{'Node': 'a', 'CheckID': 'service:api-2'}");
        consul.put("catalog/deregister", "{'Node': 'b'}");

        assertThat(instances("passing")).containsExactly("api-2");
        assertThat(consul.get("health/state/any").json()).isEmpty();
        assertThat(consul.get("catalog/nodes").each("Node")).containsExactly("a");
    }

    @Test
    void whatAReadGivesCanBeRegisteredAgainAndChangesNothing() {
        JsonNode row = consul.get("health/service/api").json().get(0);
        long index = api.cluster.view().index();
        assertThat(consul.wins(
                        "catalog/register",
                        "{'Node': 'a', 'SkipNodeUpdate': true, 'Service': %s, 'Checks': %s}"
                                .formatted(row.get("Service"), row.get("Checks"))))
                .isTrue();
        assertThat(api.cluster.view().index()).isEqualTo(index);
    }

    @Test
    void aBadRegistrationNamesItsFieldAndAppliesNothing() {
        long index = api.cluster.view().index();
        Map.of(
                        "'Service': {'Port': 80}", "Service.Service",
                        "'Service': {'Service': 's', 'Port': 70000}", "Service.Port",
                        "'Service': {'Service': 's', 'Prot': 80}", "Service.Prot",
                        "'Service': {'Service': 'a\\u0000b'}", "Service.Service",
                        "'Checks': [{'Name': 'c', 'Status': 'fine'}]", "Checks[0].Status",
                        "'Check': {'Name': 'c', 'Definition': {'ScriptArgs': ['true']}}", "ScriptArgs",
                        "'Service': {'Service': 's'}, 'Check': {'Name': 'c', 'ServiceID': 'other'}", "ServiceID",
                        "'NodeMeta': {'': 'x'}", "NodeMeta")
                .forEach((part, field) -> consul.put(
                                "catalog/register", "{'Node': 'new', 'Address': '10.0.0.9', %s}".formatted(part))
                        .isRefused(400, field));
        consul.put("catalog/register", "{'Node': 'new'}").isRefused(400, "Address");
        consul.put(
                        "catalog/register",
                        "{'Node': 'new', 'Address': 'x', 'Service': {'Service': 's', 'Kind': 'connect-proxy'}}")
                .isRefused(501, "Connect");
        assertThat(api.cluster.view().index()).isEqualTo(index);
    }

    private List<String> instances(String query) {
        return consul.get("health/service/api?" + query)
                .json()
                .valueStream()
                .map(row -> row.at("/Service/ID").asText())
                .toList();
    }
}
