package muster.http.consul;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import muster.http.RunningApi;
import muster.http.RunningApi.Response;
import muster.http.Wire;

/** Calls Consul's API as a client agent does, through the rpc port. Paths follow {@code /v1/}. */
final class ConsulCaller {
    private final RunningApi api;

    ConsulCaller(RunningApi api) {
        this.api = api;
    }

    Response get(String path, String... headers) {
        return begin("GET", path, "", headers).join();
    }

    /** Single quotes stand for double ones. */
    Response put(String path, String body, String... headers) {
        return begin("PUT", path, body.replace('\'', '"'), headers).join();
    }

    Response delete(String path) {
        return begin("DELETE", path, "").join();
    }

    CompletableFuture<Response> begin(String method, String path, String body, String... headers) {
        return RunningApi.begin(api.server().rpcAddress(), method, "/consul/v1/" + path, body, headers);
    }

    /** A write that answers true or false. */
    boolean wins(String path, String body) {
        return put(path, body).json().booleanValue();
    }

    /** Reads, asks again with the index that it got, and returns once that request is held. */
    CompletableFuture<Response> blocked(String path) {
        long parked = api.metric("nomad.http.parked");
        CompletableFuture<Response> reply = begin(
                "GET",
                path + (path.contains("?") ? "&" : "?") + "index=" + get(path).header("X-Consul-Index"),
                "");
        api.awaitParked(parked + 1);
        return reply;
    }

    Wire stream(String path) {
        Wire wire = api.connect(api.server().rpcAddress()).ask("GET /consul/v1/" + path, "Accept: text/event-stream");
        assertThat(wire.head()).contains(" 200 ");
        return wire;
    }

    /** Registers an instance with one check on a node that runs no agent. */
    void register(String node, String id, String service, String status, String tags) {
        assertThat(wins("catalog/register", """
                {'Node': '%s', 'Address': '10.0.0.1', 'NodeMeta': {'name': '%s'},
                 'Service': {'ID': '%s', 'Service': '%s', 'Port': 80, 'Tags': [%s]},
                 'Check': {'CheckID': 'service:%s', 'Name': 'up', 'ServiceID': '%s', 'Status': '%s'}}
                """.formatted(node, node, id, service, tags, id, id, status)))
                .isTrue();
    }

    static long indexOf(Response response) {
        return Long.parseUnsignedLong(response.header("X-Consul-Index"));
    }
}
