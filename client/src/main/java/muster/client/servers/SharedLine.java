package muster.client.servers;

import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import muster.protocol.rpc.NodeCredentials;
import muster.protocol.rpc.Rpc;

/** Calls from any thread, each tried on every server before it fails. Only for calls that are safe to repeat. */
public final class SharedLine implements Line, AutoCloseable {
    private static final int KEPT_CONNECTIONS = 4;

    private final ServerList servers;
    private final NodeCredentials credentials;
    private final BlockingQueue<RpcChannel> idle = new ArrayBlockingQueue<>(KEPT_CONNECTIONS);

    public SharedLine(ServerList servers, NodeCredentials credentials) {
        this.servers = servers;
        this.credentials = credentials;
    }

    @Override
    public <Q extends Record, A extends Record> A call(Rpc<Q, A> rpc, Q request, Duration timeout) throws IOException {
        RpcChannel channel = Objects.requireNonNullElseGet(idle.poll(), () -> new RpcChannel(servers, credentials));
        try {
            for (int tries = servers.all().size(); ; tries--) {
                ServerAddress server = servers.current();
                try {
                    return channel.call(server, rpc, request, timeout);
                } catch (IOException e) {
                    servers.failed(server);
                    if (tries <= 1) {
                        throw e;
                    }
                }
            }
        } finally {
            if (!idle.offer(channel)) {
                channel.close();
            }
        }
    }

    @Override
    public void close() {
        idle.forEach(RpcChannel::close);
    }
}
