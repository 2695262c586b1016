package muster.http.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import muster.http.RunningApi;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PastReadsTest {
    @RegisterExtension
    final RunningApi api = new RunningApi();

    @Test
    void readsOfBothApisAnswerAsTheyDidThenThoughAllIsGone() {
        String evaluation = api.cluster.register(SampleJobs.service("web", 1));
        String node = api.cluster.register(SampleNodes.node("worker"));
        String allocation = api.cluster.place(RunningApi.job("web"), node, 0).id();
        api.put("/v1/var/db", "{'Items': {'user': 'a'}}").json();
        api.put("/v1/namespace/team", "{}");
        consul("PUT", "kv/app/port", "80").json();
        consul("PUT", "catalog/register", "{'Node': 'n', 'Address': '10.0.0.1', 'Service': {'Service': 'db'}}")
                .json();
        String session = consul("PUT", "session/create", "{'Node': 'n', 'NodeChecks': []}")
                .json()
                .get("ID")
                .asText();
        List<String> paths = List.of(
                "/v1/jobs",
                "/v1/job/web",
                "/v1/job/web/versions",
                "/v1/job/web/summary",
                "/v1/job/web/allocations",
                "/v1/allocation/" + allocation,
                "/v1/evaluations",
                "/v1/nodes",
                "/v1/node/" + node,
                "/v1/var/db",
                "/v1/vars",
                "/v1/namespaces",
                "kv/app/port",
                "catalog/services",
                "catalog/node/n",
                "health/service/db",
                "session/info/" + session,
                "event/list");
        Map<String, String> then = paths.stream().collect(Collectors.toMap(path -> path, this::read));
        long index = api.cluster.view().index();

        api.cluster.report(allocation, ClientStatus.COMPLETE, null);
        api.delete("/v1/job/web?purge=true");
        api.put("/v1/node/" + node + "/purge", "");
        api.delete("/v1/var/db");
        api.delete("/v1/namespace/team");
        consul("DELETE", "kv/app/port", "");
        consul("PUT", "session/destroy/" + session, "");
        consul("PUT", "catalog/deregister", "{'Node': 'n'}");
        consul("PUT", "event/fire/deploy", "");

        then.forEach((path, body) -> {
            assertThat(read(path)).as(path).isNotEqualTo(body);
            assertThat(read(path + "?at=" + index)).as(path).isEqualTo(body);
        });
        assertThat(api.put("/v1/search?at=" + index, "{'Prefix': 'w', 'Context': 'jobs'}")
                        .text())
                .contains("web");
        assertThat(read("/v1/evaluation/" + evaluation + "?at=1")).contains("not found");
    }

    @Test
    void aMomentThatCannotBeAnsweredIsRefusedOnBothPorts() {
        List.of("a", "b", "c").forEach(name -> api.register(SampleJobs.service(name, 1)));
        api.cluster.oldest = 4;

        for (String path : List.of("/v1/jobs", "kv/key", "/v1/audit/why/job/a", "/v1/audit/events")) {
            get(path + "?at=7").isRefused(400, "future", "6");
            get(path + "?at=2999-01-01T00:00:00Z").isRefused(400, "future");
            get(path + "?at=1").isRefused(410, "oldest index kept is 4");
            get(path + "?at=2020-01-01T00:00:00Z").isRefused(410, "oldest index kept is 4");
            get(path + "?at=-1").isRefused(400, "an index, or a time");
        }
        get("/v1/status/leader?at=5").isRefused(400, "at");
        get("/v1/client/stats?at=5").isRefused(400, "does not record");
        get("status/leader?at=5").isRefused(400, "does not record");
    }

    @Test
    void aSessionsEndIsADeletionOnlyIfItsBehaviourSaysSo() {
        consul("PUT", "catalog/register", "{'Node': 'n', 'Address': '10.0.0.1'}");
        for (String behavior : List.of("release", "delete")) {
            String session = consul(
                            "PUT", "session/create", "{'Node': 'n', 'NodeChecks': [], 'Behavior': '" + behavior + "'}")
                    .json()
                    .get("ID")
                    .asText();
            consul("PUT", "kv/" + behavior + "?acquire=" + session, "me").json();
            consul("PUT", "session/destroy/" + session, "").json();
        }

        assertThat(api.get("/v1/audit/key/release").each("Deleted")).containsExactly("false");
        assertThat(api.get("/v1/audit/key/delete").each("Deleted")).containsExactly("true", "false");
    }

    /** A path with no leading slash is one of Consul's. */
    private RunningApi.Response get(String path) {
        return path.startsWith("/") ? api.get(path) : consul("GET", path, "");
    }

    private String read(String path) {
        return get(path).text();
    }

    private RunningApi.Response consul(String method, String path, String body) {
        return RunningApi.begin(api.server().rpcAddress(), method, "/consul/v1/" + path, body.replace('\'', '"'))
                .join();
    }
}
