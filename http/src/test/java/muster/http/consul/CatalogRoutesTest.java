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

    @Test
    void aFilterIsCheckedInDepthEvenWithoutARow() {
        consul.get("health/service/none?filter=" + escaped("Service.Prot == 80"))
                .isRefused(400, "Service.Prot", "Port");
        consul.get("health/service/none?filter=" + escaped("Checks.Staus == passing"))
                .isRefused(400, "Status");
        assertThat(consul.get(
                                "health/service/api?filter="
                                        + escaped(
                                                "Service.Meta.any != 1 and Node.TaggedAddresses.any != 1 and eu in Checks.ServiceTags"))
                        .json())
                .hasSize(2);
    }

    @Test
    void aNamedWatchTakesAFilter() {
        api.put("/v1/watch/w", "{'Type': 'nodes', 'Filter': 'Nod == b'}").isRefused(400, "Nod");
        api.put("/v1/watch/w", "{'Type': 'key', 'Key': 'k', 'Filter': 'Key == b'}")
                .isRefused(400, "Filter");
        api.put("/v1/watch/w", "{'Type': 'nodes', 'Filter': 'Node == b'}").json();

        assertThat(api.stream("/v1/watch/w/stream").frame().data().findValuesAsText("Node"))
                .containsExactly("b");
    }

    @Test
    void aChecksDefinitionIsKeptForWhoeverRunsIt() {
        String definition = "{'Interval':'5s','HTTP':'http://db/up','Header':{'A':['b']}}";
        consul.put(
                        "catalog/register",
                        "{'Node': 'x', 'Address': 'db', 'Check': {'Name': 'up', 'Definition': %s}}"
                                .formatted(definition))
                .json();

        JsonNode check = consul.get("health/node/x").json().get(0);
        assertThat(check.get("Definition")).hasToString(definition.replace('\'', '"'));
        assertThat(check.get("Type").asText()).isEqualTo("http");
    }

    @Test
    void aTransactionOnOneNodeAppliesEverythingOrNothing() {
        String node = "{'Node': {'Verb': 'set', 'Node': {'Node': 'x', 'Address': '10.0.0.9'}}}";
        String service =
                "{'Service': {'Verb': 'cas', 'Node': 'x', 'Service': {'Service': 'db', 'Port': %d, 'ModifyIndex': %d}}}";
        String check = "{'Check': {'Verb': '%s', 'Check': {'Node': 'x', 'CheckID': 'up', 'ServiceID': 'db'}}}";

        RunningApi.Response failed = consul.put("txn", "[%s, %s]".formatted(node, check.formatted("set")));
        assertThat(failed.status()).isEqualTo(409);
        assertThat(RunningApi.parse(failed.text()).at("/Errors/0/OpIndex").asInt())
                .isEqualTo(1);
        assertThat(consul.get("catalog/node/x").text()).isEqualTo("null");

        JsonNode results = consul.put(
                        "txn", "[%s, %s, %s]".formatted(node, service.formatted(1, 0), check.formatted("set")))
                .json()
                .get("Results");
        assertThat(results.at("/2/Check/ServiceName").asText()).isEqualTo("db");
        long index = results.at("/1/Service/ModifyIndex").asLong();
        String update = "[%s, %s]".formatted(service.formatted(2, index), check.formatted("delete"));
        assertThat(consul.put("txn", update)
                        .json()
                        .at("/Results/0/Service/Port")
                        .asInt())
                .isEqualTo(2);
        assertThat(consul.put("txn", update).status()).isEqualTo(409);
        assertThat(consul.put("txn", "[%s]".formatted(check.formatted("get"))).text())
                .contains("doesn't exist");
        consul.put("txn", "[%s, %s]".formatted(node, node.replace("'x'", "'y'")))
                .isRefused(501, "more than one node");
    }
}
