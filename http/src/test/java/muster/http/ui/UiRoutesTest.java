package muster.http.ui;

import static muster.http.RunningApi.escaped;
import static muster.http.RunningApi.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.http.RunningApi;
import muster.http.Wire;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UiRoutesTest {
    @RegisterExtension
    final RunningApi api = new RunningApi();

    private static String streamOf(String... reads) {
        return Stream.of(reads)
                .map(read -> "read=" + escaped(read))
                .collect(Collectors.joining("&", "/v1/ui/stream?", ""));
    }

    @Test
    void everyAddressUnderUiIsThePageUnderAPolicy() {
        assertThat(api.get("/").header("Location")).isEqualTo("/ui/");
        for (String path : List.of("/ui", "/ui/", "/ui/jobs/a%2Fb@default?at=3")) {
            RunningApi.Response page = api.get(path);
            assertThat(page.text()).as(path).contains("<title>Muster</title>");
            assertThat(page.header("Content-Security-Policy"))
                    .contains("default-src 'none'", "script-src 'self' 'sha256-", "frame-ancestors 'none'")
                    .doesNotContain("unsafe");
        }
    }

    @Test
    void filesAreServedOnceAndOnlyFromTheirFolder() {
        for (String name : List.of("main.js", "lib/preact.js", "lib/hooks.js", "lib/htm.js")) {
            RunningApi.Response file = api.get("/ui/assets/" + name);
            assertThat(file.header("Content-Type")).as(name).startsWith("text/javascript");
            assertThat(api.open("/ui/assets/" + name, "If-None-Match: " + file.header("ETag"))
                            .head())
                    .contains(" 304 ");
        }
        for (String name : List.of("nonesuch.js", "..%2Fedge.conf", "..%2Fui%2Fmain.js", "core%2F%2Fhtml.js", "core")) {
            api.get("/ui/assets/" + name).isRefused(404, "not found");
        }
    }

    @Test
    void oneStreamFollowsSeveralReadsAndSendsOnlyTheRowsThatChanged() {
        api.register(SampleJobs.service("a", 1));
        Wire stream = api.stream(streamOf("/v1/jobs", "/v1/ui/consul/v1/kv/motd"));

        assertThat(List.of(stream.frame().data(), stream.frame().data()))
                .anySatisfy(jobs -> assertThat(jobs.at("/Result/0/ID").asText()).isEqualTo("a"))
                .anySatisfy(key -> assertThat(key.path("Status").asInt()).isEqualTo(404));

        api.register(SampleJobs.service("b", 1));
        JsonNode patched = stream.frame().data();
        assertThat(patched.get("Read").asInt()).isZero();
        assertThat(patched.at("/Patch/0")).hasToString("[0,1]");
        assertThat(patched.at("/Patch/1/ID").asText()).isEqualTo("b");

        api.put("/v1/ui/consul/v1/kv/motd", "hi");
        JsonNode key = stream.frame().data();
        assertThat(key.get("Read").asInt()).isOne();
        assertThat(key.at("/Result/0/Value").asText()).isEqualTo("aGk=");
    }

    @Test
    void aStreamThatIsLeftLeavesNothingBehind() {
        Wire stream = api.stream(streamOf("/v1/jobs", "/v1/nodes"));
        api.awaitParked(3);

        stream.close();

        api.awaitParked(0);
        RunningApi.eventually(() -> api.metric("nomad.http.subscriptions") == 0);
    }

    @Test
    void aRefusedReadIsTriedAgain() {
        api.cluster.leaderless = true;
        Wire stream = api.stream(streamOf("/v1/jobs"));
        assertThat(stream.frame().data().get("Status").asInt()).isEqualTo(503);

        api.cluster.leaderless = false;

        assertThat(stream.frame().data().get("Result")).hasToString("[]");
    }

    @Test
    void whatCannotBeFollowedIsRefused() {
        api.put("/v1/ui/consul/v1/kv/motd", "two\nlines");
        api.get("/v1/ui/stream").isRefused(400, "1 to 16");
        api.get(streamOf(Collections.nCopies(17, "/v1/jobs").toArray(String[]::new)))
                .isRefused(400, "not 17");
        for (String read : List.of("jobs", "//localhost/v1/jobs", "/v1/%")) {
            api.get(streamOf(read)).isRefused(400, "invalid read");
        }
        for (String read :
                List.of("/v1/event/stream", "/v1/ui/consul/v1/kv/motd?raw", "/v1/ui/stream", "/v1/jobs?frob=1")) {
            assertThat(api.stream(streamOf(read)).frame().data().path("Status").asInt())
                    .as(read)
                    .isIn(400, 404);
        }
    }

    @Test
    void rowsOfAllocationsAreNarrowedToAJobOrANode() {
        String first = api.cluster.register(SampleNodes.node("first"));
        String second = api.cluster.register(SampleNodes.node("second"));
        List.of("web", "db").forEach(name -> api.cluster.register(SampleJobs.service(name, 2)));
        api.cluster.place(job("web"), first, 0);
        api.cluster.place(job("web"), second, 1);
        api.cluster.place(job("db"), second, 0);

        assertThat(api.get("/v1/ui/allocations?namespace=*").json()).hasSize(3);
        assertThat(api.get("/v1/ui/allocations?job=web").each("NodeName")).containsExactlyInAnyOrder("first", "second");
        assertThat(api.get("/v1/ui/allocations?node=" + second).each("JobID")).containsExactlyInAnyOrder("web", "db");
        assertThat(api.get("/v1/ui/allocations?namespace=other").json()).isEmpty();
    }

    @Test
    void activityGivesTheIndexAtEachStep() {
        api.cluster.advance(Duration.between(api.cluster.now(), Instant.now().minus(Duration.ofHours(30))));
        long early = api.register(SampleJobs.service("a", 1)).index();
        api.cluster.advance(Duration.ofHours(20));
        long late = api.register(SampleJobs.service("b", 1)).index();

        List<Long> indexes = api.get("/v1/ui/activity?step=3600")
                .json()
                .get("Indexes")
                .valueStream()
                .map(JsonNode::asLong)
                .toList();

        assertThat(indexes).hasSize(61).isSorted().containsOnly(0L, early, late);
        assertThat(Collections.frequency(indexes, early)).isEqualTo(20);
        api.get("/v1/ui/activity?step=0").isRefused(400, "step");
    }

    @Test
    void theStatusIsGivenWithoutALeader() {
        assertThat(api.get("/v1/ui/status").json().at("/Servers/0/Leader").asBoolean())
                .isTrue();

        api.cluster.leaderless = true;

        assertThat(api.get("/v1/ui/status").json().get("HasLeader").asBoolean()).isFalse();
    }
}
