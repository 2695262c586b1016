package muster.http.consul;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.stream.Stream;
import muster.http.RunningApi;
import muster.protocol.catalog.SampleServices;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SessionRoutesTest {
    @RegisterExtension
    final RunningApi api = new RunningApi();

    private final ConsulCaller consul = new ConsulCaller(api);

    @BeforeEach
    void listTheServer() {
        api.cluster.must(SampleServices.server("server-1"));
    }

    @Test
    void aSessionHasConsulsDefaultsAndBelongsToTheAgentThatWasAsked() {
        JsonNode session = consul.get("session/info/" + create("")).json().get(0);
        assertThat(Stream.of("Node", "LockDelay", "Behavior", "NodeChecks")
                        .map(field -> session.get(field).toString()))
                .containsExactly("\"server-1\"", "15000000000", "\"release\"", "[\"serfHealth\"]");

        consul.register("edge 1", "web", "web", "passing", "");
        consul.put("session/create", "{'checks': [], 'lockdelay': 3}", "X-Muster-Agent", "edge+1");
        assertThat(consul.get("session/node/edge%201").each("LockDelay")).containsExactly("3000000000");
        assertThat(consul.get("session/list").json()).hasSize(2);
    }

    @Test
    void aLockHasOneHolder() {
        String first = create("");
        String second = create("");
        assertThat(consul.wins("kv/leader?acquire=" + first, "first")).isTrue();
        assertThat(consul.wins("kv/leader?acquire=" + second, "second")).isFalse();
        assertThat(consul.wins("kv/leader?release=" + second, "")).isFalse();
        assertThat(consul.get("kv/leader").each("Session")).containsExactly(first);

        assertThat(consul.wins("kv/leader?release=" + first, "")).isTrue();
        assertThat(consul.wins("kv/leader?acquire=" + second, "second")).isTrue();
    }

    @Test
    void anEndedSessionReleasesOrDeletesItsKeysAndIsKnownToBeGone() {
        String releasing = create("");
        String deleting = create("{'Behavior': 'delete'}");
        consul.put("kv/released?acquire=" + releasing, "x");
        consul.put("kv/deleted?acquire=" + deleting, "x");
        consul.put("session/destroy/" + releasing, "");
        consul.put("session/destroy/" + deleting, "");

        assertThat(consul.get("kv/?recurse").each("Key")).containsExactly("released");
        assertThat(consul.get("kv/released").json().get(0).has("Session")).isFalse();
        assertThat(consul.get("session/info/" + releasing).json()).isEmpty();
        consul.put("session/renew/" + releasing, "").isRefused(404, releasing);
        consul.put("kv/other?acquire=" + releasing, "").isRefused(500, "invalid session");
        assertThat(consul.put(
                                "txn",
                                "[{'KV': {'Verb': 'lock', 'Key': 'released', 'Session': '%s'}}]".formatted(create("")))
                        .text())
                .contains("lock delay");
    }

    @Test
    void aRenewalReachesTheLeaderAndNotTheJournal() {
        String id = create("{'TTL': '5m'}");
        long index = api.cluster.view().index();
        assertThat(consul.put("session/renew/" + id, "").each("TTL")).containsExactly("5m");
        assertThat(api.cluster.renewals()).containsExactly(id);
        assertThat(api.cluster.view().index()).isEqualTo(index);

        api.cluster.leaderless = true;
        consul.put("session/renew/" + id, "").isRefused(503, "leader");
    }

    @Test
    void aSessionThatCouldNotLiveIsRefused() {
        consul.register("db", "db", "db", "critical", "");
        Map.of(
                        "{'TTL': '9s'}", "TTL",
                        "{'TTL': '25h'}", "TTL",
                        "{'LockDelay': 'soon'}", "LockDelay",
                        "{'Behavior': 'linger'}", "Behavior",
                        "{'Nmae': 'x'}", "Nmae",
                        "{'Node': 'nowhere'}", "nowhere",
                        "{'Checks': ['nothing']}", "missing",
                        "{'Node': 'db', 'NodeChecks': [], 'ServiceChecks': [{'ID': 'service:db'}]}", "critical")
                .forEach((body, word) -> consul.put("session/create", body).isRefused(400, word));
        assertThat(consul.get("session/list").json()).isEmpty();
    }

    private String create(String body) {
        return consul.put("session/create", body).json().get("ID").asText();
    }
}
