package muster.client.servers;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import muster.client.os.Threads;
import muster.protocol.rpc.AwaitCalls;
import muster.protocol.rpc.ClientApi;
import muster.protocol.rpc.NodeCredentials;
import muster.protocol.rpc.Rpc;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpHeaders;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes calls to this node's API from every known server, so that any of them can serve logs and files although only
 * clients ever dial. Each server costs one parked request; each call is answered over a new connection.
 */
final class CallListeners implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CallListeners.class);
    private static final Duration WAIT = Duration.ofSeconds(30);
    private static final Duration SLACK = Duration.ofSeconds(5);
    private static final Duration RETRY = Duration.ofMillis(500);
    private static final int MOST_CALLS = 256;

    private record Listener(Thread thread, RpcChannel channel) {}

    private final ServerList servers;
    private final NodeCredentials credentials;
    private final ClientApi api;
    private final ExecutorService answering = Threads.rejecting("call", MOST_CALLS);
    private final Map<ServerAddress, Listener> listeners = new HashMap<>();

    CallListeners(ServerList servers, NodeCredentials credentials, ClientApi api) {
        this.servers = servers;
        this.credentials = credentials;
        this.api = api;
    }

    void start() {
        servers.onChange(this::follow);
        follow();
    }

    private synchronized void follow() {
        List<ServerAddress> wanted = answering.isShutdown() ? List.of() : servers.all();
        for (ServerAddress server : List.copyOf(listeners.keySet())) {
            if (!wanted.contains(server)) {
                Listener gone = requireNonNull(listeners.remove(server));
                gone.thread().interrupt();
                gone.channel().close();
            }
        }
        wanted.forEach(server -> listeners.computeIfAbsent(server, this::listenTo));
    }

    private Listener listenTo(ServerAddress server) {
        RpcChannel channel = new RpcChannel(servers, credentials);
        return new Listener(Threads.start("calls", () -> listen(server, channel)), channel);
    }

    private void listen(ServerAddress server, RpcChannel channel) {
        while (!Thread.currentThread().isInterrupted()) {
            try {
                channel.call(server, Rpc.CALLS, new AwaitCalls(WAIT), WAIT.plus(SLACK))
                        .calls()
                        .forEach(call -> dispatch(server, call));
            } catch (IOException e) {
                LOG.trace("No calls from {}: {}", server, e.toString());
                Threads.pause(RETRY);
            }
        }
    }

    private void dispatch(ServerAddress server, AwaitCalls.Numbered call) {
        try {
            answering.execute(() -> answer(server, call, api));
        } catch (RejectedExecutionException e) {
            answer(
                    server,
                    call,
                    (ignored, reply) -> reply.begin(429, "text/plain; charset=utf-8")
                            .write(("this node is already answering " + MOST_CALLS + " calls")
                                    .getBytes(StandardCharsets.UTF_8)));
        }
    }

    private void answer(ServerAddress server, AwaitCalls.Numbered call, ClientApi handler) {
        try (ServerConnection connection = servers.connectionTo(server)) {
            connection.connect(RpcChannel.CONNECT_TIMEOUT);
            RelayedReply reply = new RelayedReply(connection, call.id());
            handler.serve(call.call(), reply);
            reply.end();
        } catch (IOException e) {
            LOG.debug("The answer to {} was cut short: {}", call.call().path(), e.toString());
        }
    }

    private final class RelayedReply implements ClientApi.Reply {
        private final ServerConnection connection;
        private final String id;
        private OutputStream body = OutputStream.nullOutputStream();
        private boolean switched;

        RelayedReply(ServerConnection connection, String id) {
            this.connection = connection;
            this.id = id;
        }

        @Override
        public OutputStream begin(int status, String contentType) throws IOException {
            ClassicHttpRequest request = RpcChannel.post(Rpc.REPLY_PATH, credentials, contentType);
            request.setHeader(Rpc.CALL_HEADER, id);
            request.setHeader(Rpc.STATUS_HEADER, status);
            body = connection.stream(request);
            return body;
        }

        @Override
        public boolean abandoned() {
            return connection.hasSpoken();
        }

        @Override
        public ClientApi.Tunnel openWebSocket() throws IOException {
            ClassicHttpRequest request = RpcChannel.request("GET", Rpc.TUNNEL_PATH, credentials);
            request.setHeader(Rpc.CALL_HEADER, id);
            request.setHeader(HttpHeaders.CONNECTION, "Upgrade");
            request.setHeader(HttpHeaders.UPGRADE, Rpc.TUNNEL);
            switched = true;
            connection.send(request, new byte[0]);
            ClassicHttpResponse response = connection.receive("GET", WAIT);
            if (response.getCode() != 101) {
                throw new IOException("the server opened no tunnel: " + response.getCode());
            }
            return connection.tunnel(response);
        }

        /** Hanging up before the server has read everything could cut the answer short. */
        void end() throws IOException {
            if (!switched) {
                body.close();
                connection.receive("POST", WAIT).close();
            }
        }
    }

    @Override
    public void close() {
        answering.shutdownNow();
        follow();
    }
}
