package muster.http.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import muster.http.RunningApi;
import muster.http.TroubledCluster;
import muster.http.Wire;
import muster.http.edge.Limits;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeInfo;
import muster.protocol.node.NodeStatus;
import muster.protocol.node.SampleNodes;
import muster.protocol.rpc.AwaitAllocations;
import muster.protocol.rpc.AwaitCalls;
import muster.protocol.rpc.ClientApi;
import muster.protocol.rpc.Heartbeat;
import muster.protocol.rpc.Register;
import muster.protocol.rpc.Rpc;
import muster.protocol.rpc.SendReports;
import muster.protocol.rpc.WireJson;
import muster.protocol.schema.Bytes;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.pcollections.TreePMap;

class ClientProtocolTest {
    private static final NodeInfo NODE = SampleNodes.node("worker");
    private static final Duration LONG = Duration.ofMinutes(1);

    @RegisterExtension
    final RunningApi api = new RunningApi();

    private final TroubledCluster cluster = api.cluster;

    private CompletableFuture<RunningApi.Response> send(Rpc<?, ?> rpc, Record body, String secret) {
        String json = new String(WireJson.PLAIN.write(body), StandardCharsets.UTF_8);
        return RunningApi.begin(
                api.server().rpcAddress(),
                "POST",
                rpc.path(),
                json,
                Rpc.NODE_HEADER,
                NODE.id(),
                Rpc.SECRET_HEADER,
                secret);
    }

    private <Q extends Record, A extends Record> CompletableFuture<A> call(Rpc<Q, A> rpc, Q body) {
        return send(rpc, body, SampleNodes.SECRET)
                .thenApply(reply ->
                        WireJson.PLAIN.read(reply.json().toString().getBytes(StandardCharsets.UTF_8), rpc.answer()));
    }

    private Heartbeat.Answer heartbeat() {
        return call(Rpc.HEARTBEAT, new Heartbeat()).join();
    }

    private Allocation placeOne() {
        cluster.register(NODE);
        cluster.register(SampleJobs.service("web", 1));
        return cluster.place(RunningApi.job("web"), NODE.id(), 0);
    }

    @Test
    void aNodeRegistersWhenItIsUnknownOrDown() {
        cluster.register(SampleJobs.service("web", 1));
        assertThat(heartbeat().mustRegister()).isTrue();

        assertThat(call(Rpc.REGISTER, new Register(NODE)).join().index())
                .isEqualTo(cluster.view().index());
        assertThat(heartbeat().mustRegister()).isFalse();

        cluster.must(new NodeCommand.DeclareSilent(NODE.id(), NodeStatus.DOWN, LONG));
        assertThat(heartbeat().mustRegister()).isTrue();
    }

    @Test
    void heartbeatsPassWithNoLeaderAndNoRoomToPark() {
        cluster.register(NODE);
        api.limit(new Limits(0, 1));
        api.stream("/v1/jobs");
        cluster.leaderless = true;

        assertThat(heartbeat())
                .isEqualTo(new Heartbeat.Answer(Duration.ofSeconds(10), List.of("127.0.0.1:4647"), false, true, false));
        assertThat(cluster.heard).containsExactly(NODE.id());
        assertThat(call(Rpc.ALLOCATIONS, new AwaitAllocations(1, List.of(), Duration.ofMillis(1)))
                        .join()
                        .ids())
                .isEmpty();
    }

    @Test
    void everyCallNeedsTheNodesOwnSecret() {
        cluster.register(NODE);

        send(Rpc.HEARTBEAT, new Heartbeat(), "wrong").join().isRefused(403, "secret");
        send(Rpc.REGISTER, new Register(NODE), "wrong").join().isRefused(403, "secret");
        send(Rpc.ALLOCATIONS, new AwaitAllocations(0, List.of(), LONG), "wrong")
                .join()
                .isRefused(403, "secret");
        send(Rpc.REPORTS, new SendReports(TreePMap.empty()), "wrong").join().isRefused(403, "secret");
        send(Rpc.CALLS, new AwaitCalls(LONG), "wrong").join().isRefused(403, "secret");
        send(Rpc.REGISTER, new Register(SampleNodes.node("other")), SampleNodes.SECRET)
                .join()
                .isRefused(403, "only the node");
        api.put(Rpc.HEARTBEAT.path(), "{}").isRefused(404, "no such route");
        assertThat(cluster.heard).isEmpty();
    }

    @Test
    void thePollForAllocationsWakesForOrdersAndNotForTheClientsOwnReports() {
        Allocation first = placeOne();
        AwaitAllocations.Answer all =
                call(Rpc.ALLOCATIONS, new AwaitAllocations(0, List.of(), LONG)).join();
        assertThat(all.changed()).containsExactly(first);
        CompletableFuture<AwaitAllocations.Answer> poll =
                call(Rpc.ALLOCATIONS, new AwaitAllocations(all.index(), List.of(), LONG));

        call(
                        Rpc.REPORTS,
                        new SendReports(SampleNodes.report(first, ClientStatus.RUNNING, null, cluster.now())
                                .reports()))
                .join();
        Allocation second = cluster.place(RunningApi.job("web"), NODE.id(), 1);

        assertThat(poll.join().changed()).containsExactly(second);
        assertThat(cluster.view().allocation(first.id()).clientStatus()).isEqualTo(ClientStatus.RUNNING);
    }

    private Wire beginReply(AwaitCalls.Numbered call) {
        return api.connect(api.server().rpcAddress())
                .ask(
                        "POST " + Rpc.REPLY_PATH,
                        Rpc.NODE_HEADER + ": " + NODE.id(),
                        Rpc.SECRET_HEADER + ": " + SampleNodes.SECRET,
                        Rpc.CALL_HEADER + ": " + call.id(),
                        Rpc.STATUS_HEADER + ": 200",
                        "Content-Type: application/json",
                        "Transfer-Encoding: chunked");
    }

    @Test
    void aCallReachesTheNodeAndItsAnswerIsPipedBack() {
        String path = "/v1/client/fs/logs/" + placeOne().id();
        Wire reader = api.open(path + "?task=a%20b&follow=true");
        AwaitCalls.Numbered call =
                call(Rpc.CALLS, new AwaitCalls(LONG)).join().calls().get(0);
        assertThat(call.call()).isEqualTo(new ClientApi.Call("GET", path, "task=a%20b&follow=true", Bytes.EMPTY));

        Wire node = beginReply(call).writeChunk("first\n");
        assertThat(reader.head()).contains(" 200 ", "application/json");
        assertThat(reader.line()).isEqualTo("first");
        node.writeChunk("second\n").writeChunk("");

        assertThat(reader.line()).isEqualTo("second");
        assertThat(reader.line()).isNull();
        assertThat(node.head()).contains(" 200 ");
        api.awaitParked(0);
    }

    @Test
    void aReaderThatLeavesCancelsTheNodesAnswer() {
        cluster.register(NODE);
        CompletableFuture<AwaitCalls.Answer> poll = call(Rpc.CALLS, new AwaitCalls(LONG));
        Wire reader = api.open("/v1/client/stats?node_id=" + NODE.id());
        Wire node = beginReply(poll.join().calls().get(0)).writeChunk("endless\n");
        reader.head();

        reader.close();

        assertThat(node.head()).contains(" 410 ");
        api.awaitParked(0);
    }

    private Wire openWebSocket(String path, String origin) {
        return api.open(
                path,
                "Connection: Upgrade",
                "Upgrade: websocket",
                "Sec-WebSocket-Version: 13",
                "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==",
                "Origin: " + origin);
    }

    private Wire openTunnel() {
        return api.connect(api.server().rpcAddress())
                .ask(
                        "GET " + Rpc.TUNNEL_PATH,
                        Rpc.NODE_HEADER + ": " + NODE.id(),
                        Rpc.SECRET_HEADER + ": " + SampleNodes.SECRET,
                        Rpc.CALL_HEADER + ": "
                                + call(Rpc.CALLS, new AwaitCalls(LONG))
                                        .join()
                                        .calls()
                                        .get(0)
                                        .id(),
                        "Connection: Upgrade",
                        "Upgrade: " + Rpc.TUNNEL);
    }

    @Test
    void aWebSocketIsJoinedToAConnectionThatTheNodeOpensAndEndsWithIt() {
        Wire caller = openWebSocket("/v1/client/allocation/" + placeOne().id() + "/exec", "http://test");
        Wire node = openTunnel();

        assertThat(node.head()).contains(" 101 ");
        assertThat(caller.head()).contains(" 101 ", "Upgrade: websocket", "Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
        caller.write("question\r\n");
        assertThat(node.rawLine()).isEqualTo("question");
        node.write("last words\r\n").close();

        assertThat(caller.rawLine()).isEqualTo("last words");
        assertThat(caller.isAtEnd()).isTrue();
        api.awaitParked(0);
    }

    @Test
    void aCallerThatDiesEndsTheTunnelOfItsAction() {
        Wire caller = openWebSocket("/v1/job/web/action?allocID=" + placeOne().id(), "https://test");
        Wire node = openTunnel();
        node.head();
        caller.head();

        caller.abort();

        assertThat(node.isAtEnd()).isTrue();
    }

    @Test
    void aStrangersPageGetsNoWebSocket() {
        Wire caller = openWebSocket("/v1/client/allocation/" + placeOne().id() + "/exec", "http://elsewhere.example");

        assertThat(openTunnel().head()).contains(" 410 ");
        assertThat(caller.head()).contains(" 403 ");
    }

    @Test
    void aCallForNoKnownNodeIsRefused() {
        api.get("/v1/client/allocation/none/stats").isRefused(404, "alloc not found");
        api.get("/v1/client/stats").isRefused(400, "node_id");
    }
}
