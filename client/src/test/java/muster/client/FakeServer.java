package muster.client;

import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import muster.protocol.agent.AgentRpc;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.control.MemoryCluster;
import muster.protocol.node.Node;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeStatus;
import muster.protocol.row.Table;
import muster.protocol.rpc.AwaitAllocations;
import muster.protocol.rpc.AwaitCalls;
import muster.protocol.rpc.ClientApi;
import muster.protocol.rpc.Heartbeat;
import muster.protocol.rpc.NodeCredentials;
import muster.protocol.rpc.Register;
import muster.protocol.rpc.Rpc;
import muster.protocol.rpc.SendReports;
import muster.protocol.rpc.SignIdentity;
import muster.protocol.rpc.WireJson;
import muster.protocol.schema.Bytes;
import muster.protocol.view.ClusterState;

/** A server's rpc port on loopback, over a cluster in memory that several of them may share. */
final class FakeServer implements AutoCloseable {
    static final Duration TTL = Duration.ofMillis(600);

    /** What a client answered to a call. Closing it is the reader leaving. */
    record Relayed(int status, InputStream body, CountDownLatch left) implements AutoCloseable {
        @Override
        public void close() {
            left.countDown();
        }
    }

    final AtomicInteger heartbeats = new AtomicInteger();
    final AtomicInteger polls = new AtomicInteger();
    final AtomicInteger versionsSent = new AtomicInteger();
    final FakeTemplateData templateData = new FakeTemplateData();
    volatile List<String> peers = List.of();
    volatile boolean frozen;
    volatile boolean leaderless;
    volatile boolean refusing;
    /** If set, every request for allocations is answered at once from this view. */
    volatile ClusterState staleView;

    final AtomicInteger agentsStarted = new AtomicInteger();

    private final MemoryCluster cluster;
    private final HttpServer http;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final BlockingQueue<AwaitCalls.Numbered> calls = new LinkedBlockingQueue<>();
    private final Map<String, CompletableFuture<Relayed>> replies = new ConcurrentHashMap<>();

    FakeServer(MemoryCluster cluster) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        this.cluster = cluster;
        http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        http.setExecutor(threads);
        route(
                Rpc.REGISTER,
                (node, request) -> new Register.Answer(
                        cluster.must(new NodeCommand.Register(request.info(), Node.hashOf(node.secret())))));
        route(AgentRpc.TEMPLATE_DATA, (node, request) -> templateData.await(request));
        route(Rpc.HEARTBEAT, (node, request) -> heartbeat(node.nodeId()));
        route(Rpc.ALLOCATIONS, (node, request) -> allocations(node.nodeId(), request));
        route(Rpc.REPORTS, (node, request) -> {
            cluster.must(new AllocationCommand.Report(node.nodeId(), request.reports()));
            return new SendReports.Answer();
        });
        route(Rpc.CALLS, (node, request) -> nextCall());
        route(
                Rpc.SIGN,
                (node, request) -> new SignIdentity.Answer("identity-of-" + request.task(), Instant.now(), null));
        http.createContext(Rpc.REPLY_PATH, this::takeReply);
        http.createContext("/v1/", FakeServer::echo);
        http.start();
    }

    private interface Handler<Q, A> {
        A handle(NodeCredentials node, Q request) throws InterruptedException;
    }

    private <Q extends Record, A extends Record> void route(Rpc<Q, A> rpc, Handler<Q, A> handler) {
        http.createContext(rpc.path(), exchange -> {
            try (exchange) {
                Q request = WireJson.PLAIN.read(exchange.getRequestBody().readAllBytes(), rpc.request());
                thaw();
                NodeCredentials node =
                        new NodeCredentials(header(exchange, Rpc.NODE_HEADER), header(exchange, Rpc.SECRET_HEADER));
                A answer = refusing ? null : handler.handle(node, request);
                thaw();
                boolean refused = answer == null || refusing;
                exchange.sendResponseHeaders(refused ? 503 : 200, 0);
                exchange.getResponseBody().write(refused ? new byte[0] : WireJson.PLAIN.write(answer));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }

    private static String header(HttpExchange exchange, String name) {
        return exchange.getRequestHeaders().getFirst(name);
    }

    private void thaw() throws InterruptedException {
        while (frozen) {
            Thread.sleep(5);
        }
    }

    private Heartbeat.Answer heartbeat(String nodeId) {
        heartbeats.incrementAndGet();
        Node node = cluster.view().node(nodeId);
        return new Heartbeat.Answer(TTL, peers, node == null || node.status() != NodeStatus.READY, leaderless, false);
    }

    private AwaitAllocations.Answer allocations(String nodeId, AwaitAllocations request) throws InterruptedException {
        Instant deadline = Instant.now().plus(request.maxWait());
        while (staleView == null
                && Instant.now().isBefore(deadline)
                && cluster.view().indexOf(Table.NODE_ORDERS.row(nodeId)) <= request.afterIndex()) {
            Thread.sleep(2);
        }
        ClusterState state = requireNonNullElse(staleView, cluster.view());
        Node node = state.node(nodeId);
        if (node == null) {
            return null;
        }
        AwaitAllocations.Answer answer = request.answer(node, state);
        polls.incrementAndGet();
        versionsSent.addAndGet(answer.versions().size());
        return answer;
    }

    /** A poll that an ended agent left behind must not take a call, and this server cannot see that a caller hung up. */
    private AwaitCalls.Answer nextCall() throws InterruptedException {
        int asker = agentsStarted.get();
        AwaitCalls.Numbered call = calls.poll(200, TimeUnit.MILLISECONDS);
        if (call != null && asker != agentsStarted.get()) {
            calls.add(call);
            call = null;
        }
        return new AwaitCalls.Answer(Stream.ofNullable(call).toList());
    }

    private void takeReply(HttpExchange exchange) throws IOException {
        CountDownLatch left = new CountDownLatch(1);
        int status = Integer.parseInt(header(exchange, Rpc.STATUS_HEADER));
        replies.remove(header(exchange, Rpc.CALL_HEADER))
                .complete(new Relayed(status, exchange.getRequestBody(), left));
        try {
            left.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        exchange.sendResponseHeaders(200, 0);
        exchange.getResponseBody().flush();
        exchange.close();
    }

    /** Stands for the HTTP API: it repeats the request, and with {@code ?endless} never finishes. */
    private static void echo(HttpExchange exchange) throws IOException {
        String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
        exchange.getResponseHeaders().set("X-Nomad-Index", "42");
        exchange.sendResponseHeaders(202, 0);
        String line = String.join(
                " ",
                exchange.getRequestMethod(),
                exchange.getRequestURI().toString(),
                header(exchange, "X-Nomad-Token"),
                body);
        exchange.getResponseBody().write((line + "\n").getBytes(StandardCharsets.UTF_8));
        exchange.getResponseBody().flush();
        if (!"endless".equals(exchange.getRequestURI().getQuery())) {
            exchange.close();
        }
    }

    Relayed call(String method, String target, String body) {
        String[] parts = (target + "?").split("\\?", -1);
        String id = UUID.randomUUID().toString();
        CompletableFuture<Relayed> reply = new CompletableFuture<>();
        replies.put(id, reply);
        calls.add(new AwaitCalls.Numbered(id, new ClientApi.Call(method, parts[0], parts[1], Bytes.utf8(body))));
        return reply.orTimeout(60, TimeUnit.SECONDS).join();
    }

    String address() {
        return "127.0.0.1:" + http.getAddress().getPort();
    }

    @Override
    public void close() {
        http.stop(0);
        threads.shutdownNow();
    }
}
