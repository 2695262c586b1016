package muster.http.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import muster.http.RunningApi;
import muster.http.Wire;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WatchRoutesTest {
    @RegisterExtension
    final RunningApi api = new RunningApi();

    @Test
    void theSameDefinitionAgainChangesNothing() {
        api.put("/v1/watch/w", "{'Type': 'allocations', 'Job': 'web'}").json();
        JsonNode created = api.get("/v1/watch/w").json();

        api.put("/v1/watch/w", created).json();

        assertThat(api.get("/v1/watches").json()).containsExactly(created);
        assertThat(api.cluster.entries()).hasSize(1);
    }

    @Test
    void aStreamFollowsItsWatchThroughARedefinitionAndEndsWithIt() {
        api.register(SampleJobs.service("web", 1));
        api.put("/v1/watch/w", "{'Type': 'job', 'Job': 'web'}");
        Wire stream = api.stream("/v1/watch/w/stream");
        assertThat(stream.frame().data().get("ID").asText()).isEqualTo("web");

        api.put("/v1/watch/w", "{'Type': 'clients'}");
        assertThat(stream.frame().data().toString()).isEqualTo("[]");

        api.delete("/v1/watch/w").json();
        assertThat(stream.frame()).isNull();
        api.get("/v1/watch/w/stream").isRefused(404, "watch not found");
        RunningApi.eventually(() -> api.metric("nomad.http.subscriptions") == 0);
    }

    @Test
    void aBadDefinitionIsRefusedNamingTheCause() {
        api.put("/v1/watch/w", "{'Type': 'jobb'}").isRefused(400, "jobb");
        api.put("/v1/watch/w", "{'Type': 'job'}").isRefused(400, "Job is required");
        api.put("/v1/watch/w", "{'Type': 'jobs', 'Job': 'web'}").isRefused(400, "Job does not apply");
        api.put("/v1/watch/w", "{'Type': 'allocations'}").isRefused(400, "either Job or Node");
        api.put("/v1/watch/w", "{'Type': 'jobs', 'Args': ['/bin/true']}").isRefused(400, "Args");
        api.put("/v1/watch/w", "{'Type': 'jobs', 'Webhok': {}}").isRefused(400, "Webhok");
        api.put("/v1/watch/w", "{'Type': 'jobs', 'Webhook': {'URL': 'hook'}}").isRefused(400, "Webhook.URL");
        api.put("/v1/watch/a%20b", "{'Type': 'jobs'}").isRefused(400, "name");
        assertThat(api.cluster.entries()).isEmpty();
    }

    @Test
    void aWebhookIsPostedTheResultWithItsIndexAndCredentials() throws IOException {
        List<String> received = new CopyOnWriteArrayList<>();
        com.sun.net.httpserver.HttpServer hook = com.sun.net.httpserver.HttpServer.create(RunningApi.ANY_PORT, 0);
        hook.createContext("/hook", exchange -> {
            received.add(exchange.getRequestHeaders().getFirst("X-Muster-Index"));
            received.add(exchange.getRequestHeaders().getFirst("Authorization"));
            received.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        hook.start();
        try {
            api.register(SampleJobs.service("web", 1));
            api.put(
                    "/v1/watch/w",
                    "{'Type': 'job', 'Job': 'web', 'Webhook': {'URL': 'http://me:pw@127.0.0.1:%d/hook'}}"
                            .formatted(hook.getAddress().getPort()));

            RunningApi.eventually(
                    () -> api.get("/v1/watch/w").json().get("DeliveredIndex").asLong() == 1);
            assertThat(received)
                    .containsExactly(
                            "1", "Basic bWU6cHc=", api.get("/v1/job/web").text());
        } finally {
            hook.stop(0);
        }
    }
}
