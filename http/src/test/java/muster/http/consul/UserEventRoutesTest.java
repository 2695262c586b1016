package muster.http.consul;

import static muster.http.consul.ConsulCaller.indexOf;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import muster.http.RunningApi;
import muster.http.RunningApi.Response;
import muster.protocol.row.Table;
import muster.protocol.schema.Bytes;
import muster.protocol.userevent.FireUserEvent;
import muster.protocol.userevent.UserEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UserEventRoutesTest {
    @RegisterExtension
    final RunningApi api = new RunningApi();

    private final ConsulCaller consul = new ConsulCaller(api);

    @Test
    void theListsIndexIsAHashOfItsNewestEventAndCanBeWaitedOn() {
        consul.put("event/fire/other", "");
        assertThat(indexOf(consul.get("event/list?name=deploy"))).isEqualTo(1);
        for (int round = 1; round <= 2; round++) {
            CompletableFuture<Response> waiting = consul.blocked("event/list?name=deploy");
            consul.put("event/fire/deployed", "");
            UUID id = UUID.fromString(
                    consul.put("event/fire/deploy", "v1").json().get("ID").asText());

            assertThat(waiting.join().each("Payload")).hasSize(round).containsOnly("djE=");
            assertThat(indexOf(waiting.join())).isEqualTo(id.getMostSignificantBits() ^ id.getLeastSignificantBits());
        }
    }

    @Test
    void anEventReachesTheAgentsThatMetItsFiltersWhenItWasFired() {
        consul.register("web-1", "web", "web", "passing", "'canary'");
        consul.put("event/fire/by-node?node=%5Eweb-", "");
        consul.put("event/fire/by-tag?service=w.b&tag=canary", "");
        consul.put("event/fire/by-other-tag?service=web&tag=stable", "");
        consul.put("event/fire/to-all", "");
        consul.put("catalog/deregister", "{'Node': 'web-1', 'ServiceID': 'web'}");

        assertThat(consul.get("event/list", "X-Muster-Agent", "web-1").each("Name"))
                .containsExactly("by-node", "by-tag", "to-all");
        assertThat(consul.get("event/list").each("Name")).containsExactly("to-all");
    }

    @Test
    void onlyTheLatestEventsAreKept() {
        for (int n = 0; n < 300; n++) {
            api.cluster.must(
                    new FireUserEvent(new UserEvent(api.cluster.newId(), "e" + n, Bytes.EMPTY, "", "", "", null)));
        }
        assertThat(consul.get("event/list").each("LTime"))
                .hasSize(256)
                .startsWith("45")
                .endsWith("300");
        assertThat(api.cluster.view().stampsOf(Table.USER_EVENT).rows()).hasSize(256);
    }

    @Test
    void badEventsAreRefused() {
        consul.put("event/fire/", "").isRefused(400, "name");
        consul.put("event/fire/e?node=(", "").isRefused(400, "node");
        consul.put("event/fire/e?tag=x", "").isRefused(400, "service");
        consul.put("event/fire/e", "x".repeat(16 * 1024 + 1)).isRefused(413, "16384");
        assertThat(consul.get("event/list").json()).isEmpty();
    }
}
