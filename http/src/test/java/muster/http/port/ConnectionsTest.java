package muster.http.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import muster.http.HttpServer;
import muster.http.HttpSettings;
import muster.http.RunningApi;
import muster.http.Wire;
import muster.http.edge.Limits;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectionsTest {
    private static final String ENDLESS_QUERY = "/v1/nodes?index=1000000&wait=10m";

    @RegisterExtension
    final RunningApi api = new RunningApi();

    @ParameterizedTest
    @CsvSource({
        ENDLESS_QUERY + ", X-Plain: yes, false",
        ENDLESS_QUERY + ", Connection: close, true",
        "/v1/jobs, Accept: text/event-stream, false",
        "/v1/jobs, Accept: text/event-stream, true",
        "/v1/event/stream?topic=Node, Connection: close, false"
    })
    void anAbandonedRequestLeavesNothingBehind(String path, String header, boolean reset) {
        api.awaitParked(0);
        long connections = api.metric("nomad.http.connections");
        List<Wire> callers =
                Stream.generate(() -> api.open(path, header)).limit(20).toList();
        api.awaitParked(20);

        callers.forEach(reset ? Wire::abort : Wire::close);

        api.awaitParked(0);
        RunningApi.eventually(() -> api.metric("nomad.http.subscriptions") == 0);
        RunningApi.eventually(() -> api.metric("nomad.http.connections") <= connections);
    }

    @Test
    void aCallerThatWillCloseAfterwardsIsStillWaitedFor() {
        Wire caller = api.open("/v1/jobs?index=1", "Connection: close");
        api.awaitParked(1);
        api.register(SampleJobs.service("first", 1));
        api.register(SampleJobs.service("second", 1));

        assertThat(new String(caller.body(caller.head()), StandardCharsets.UTF_8))
                .contains("first");
    }

    @Test
    void aConnectionIsReusedAfterEachWaitAndItsAnswersLookLikeAnyOther() {
        api.register(SampleJobs.service("job-0", 0));
        try (Wire caller = api.open("/v1/jobs")) {
            String head = caller.head();
            caller.body(head);
            for (int round = 1; round <= 5; round++) {
                caller.ask("GET /v1/jobs?index=" + header(head, "X-Nomad-Index"));
                api.awaitParked(1);
                api.register(SampleJobs.service("job-" + round, 0));
                String woken = caller.head();
                assertThat(text(caller, woken)).contains("job-" + round);

                head = caller.ask("GET /v1/jobs").head();
                assertThat(text(caller, head)).contains("job-" + round);
                assertThat(withoutNumbers(woken)).containsExactlyInAnyOrderElementsOf(withoutNumbers(head));
            }
        }
    }

    @Test
    void requestsSentTogetherAreAnsweredInOrderThoughSomeWait() {
        String briefWait = "GET /v1/nodes?index=1000000&wait=20ms HTTP/1.1\r\nHost: test\r\n\r\n";
        String mistake = "GET /v1/nowhere HTTP/1.1\r\nHost: test\r\n\r\n";
        try (Wire caller = api.open("/v1/nodes?index=1000000&wait=20ms")) {
            caller.write(mistake + briefWait + briefWait + mistake);

            List<String> bodies =
                    Stream.generate(() -> text(caller, caller.head())).limit(5).toList();

            String refusal = "no such route: /v1/nowhere";
            assertThat(bodies).containsExactly("[]", refusal, "[]", "[]", refusal);
        }
    }

    @Test
    void aCallerThatSentASecondRequestIsStillSeenToLeave() {
        Wire caller = api.open(ENDLESS_QUERY).ask("GET " + ENDLESS_QUERY).ask("GET " + ENDLESS_QUERY);
        api.awaitParked(1);

        caller.close();

        api.awaitParked(0);
        RunningApi.eventually(() -> api.metric("nomad.http.subscriptions") == 0);
    }

    @Test
    void aCallerThatHasFinishedSendingGetsItsAnswerAndThenTheEnd() {
        try (Wire caller = api.open("/v1/nodes").halfClose()) {
            assertThat(text(caller, caller.head())).isEqualTo("[]");
            assertThat(caller.isAtEnd()).isTrue();
        }
    }

    @Test
    void aRefusalReachesACallerThatInsistsOnSendingItsWholeBody() {
        try (Wire caller = api.open("/v1/nodes")) {
            caller.body(caller.head());
            caller.ask("PUT /v1/jobs", "Content-Length: " + (32 << 20)).write("x".repeat(32 << 20));

            assertThat(caller.head()).startsWith("HTTP/1.1 413");
        }
    }

    private static String text(Wire caller, String head) {
        return new String(caller.body(head), StandardCharsets.UTF_8);
    }

    private static String header(String head, String name) {
        return head.lines()
                .filter(line -> line.startsWith(name + ": "))
                .findFirst()
                .orElseThrow()
                .substring(name.length() + 2);
    }

    private static List<String> withoutNumbers(String head) {
        return head.lines()
                .map(line -> line.replaceAll("^Date: .*GMT$|: \\d+$", ""))
                .toList();
    }

    @Test
    void pastTheLimitOnParkingOnlyRequestsThatWouldWaitAreRefused() {
        api.limit(new Limits(0, 2));
        Wire first = api.open(ENDLESS_QUERY);
        api.stream("/v1/jobs");
        api.awaitParked(2);

        RunningApi.Response refused = api.get(ENDLESS_QUERY);
        refused.isRefused(429, "limit of 2");
        assertThat(refused.header("Retry-After")).isEqualTo("1");
        assertThat(api.open("/v1/event/stream").head()).contains(" 429 ");
        assertThat(api.get("/v1/nodes").status()).isEqualTo(200);

        first.close();
        api.awaitParked(1);
        assertThat(api.get("/v1/nodes?index=99&wait=1ms").status()).isEqualTo(200);
    }

    @Test
    void oneAddressGetsOnlySoManyConnectionsAndTheClientsPortIsUnaffected() {
        api.limit(new Limits(2, 100));
        Wire first = api.open("/v1/regions");
        assertThat(first.head()).contains(" 200 ");
        assertThat(api.open("/v1/regions").head()).contains(" 200 ");

        assertThat(api.open("/v1/regions").head()).contains(" 429 ", "Retry-After: 1", "Connection: close");
        assertThat(api.connect(api.server().rpcAddress()).ask("GET /v1/regions").head())
                .contains(" 200 ");

        first.close();
        RunningApi.eventually(() -> api.open("/v1/regions").head().contains(" 200 "));
    }

    @Test
    void aBodyThatIsDeclaredTooLargeIsRefusedBeforeItIsSent() {
        Wire caller = api.connect(api.server().httpAddress()).ask("PUT /v1/jobs", "Content-Length: " + (64 << 20));

        String head = caller.head();

        assertThat(head).contains(" 413 ");
        assertThat(new String(caller.body(head), StandardCharsets.UTF_8)).contains("4 MiB");
    }

    @Test
    void aChunkedBodyIsRefusedOnceItPassesTheLimit() {
        Wire caller = api.connect(api.server().httpAddress()).ask("PUT /v1/jobs", "Transfer-Encoding: chunked");
        for (int i = 0; i < 4; i++) {
            caller.writeChunk(" ".repeat(1 << 20));
        }

        assertThat(caller.writeChunk("{}").head()).contains(" 413 ");
    }

    @Test
    void largeRepliesAreCompressedForThoseWhoAsk() throws IOException {
        api.register(SampleJobs.service("web", 1));

        Wire caller = api.open("/v1/job/web", "Accept-Encoding: br, gzip");
        String head = caller.head();

        assertThat(head).contains("Content-Encoding: gzip");
        byte[] plain = new GZIPInputStream(new ByteArrayInputStream(caller.body(head))).readAllBytes();
        assertThat(new String(plain, StandardCharsets.UTF_8))
                .isEqualTo(api.get("/v1/job/web").text());
        assertThat(api.open("/v1/job/web", "Accept-Encoding: gzip;q=0").head()).doesNotContain("gzip");
    }

    @Test
    void mistakesAreAnsweredInPlainTextThatNamesThem() {
        api.get("/v1/nothing").isRefused(404, "/v1/nothing");
        api.delete("/v1/nodes").isRefused(405, "takes GET");
        api.delete("/v1/job/web/allocations").isRefused(405, "DELETE");
        api.get("/v1/jobs?index=soon").isRefused(400, "index", "soon");
        api.get("/v1/jobs?wait=-1s").isRefused(400, "wait");
        api.get("/v1/jobs?stale=perhaps").isRefused(400, "stale");
        api.get("/v1/jobs?prefx=a").isRefused(400, "\"prefx\"", "did you mean \"prefix\"");
        api.delete("/v1/job/web?purg").isRefused(400, "purge");
        api.get("/v1/jobs?namespace=a/b").isRefused(400, "a namespace's name");
        api.get("/v1/jobs?region=east").isRefused(400, "east");
        api.put("/v1/jobs", "{not json").isRefused(400, "line 1, column");
        api.put("/v1/jobs", "[]").isRefused(400, "object");
        api.put("/v1/jobs", "{'Job': " + "[".repeat(200_000)).isRefused(400, "nested deeper than 128");
        assertThat(api.open("/v1/jobs?prefix=%zz").head()).contains(" 400 ");
        assertThat(api.cluster.entries()).isEmpty();
    }

    @Test
    void aPortInUseIsReportedInOneLine() {
        InetSocketAddress taken = api.server().httpAddress();

        assertThatThrownBy(() -> HttpServer.start(HttpSettings.at(RunningApi.ANY_PORT, taken), api.cluster))
                .isInstanceOf(BindFailure.class)
                .hasMessage("cannot listen on 127.0.0.1:%d, the rpc port: address already in use", taken.getPort());
    }
}
