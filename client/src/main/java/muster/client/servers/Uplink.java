package muster.client.servers;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import muster.client.allocation.Allocations;
import muster.protocol.allocation.ClientReport;
import muster.protocol.node.NodeInfo;
import muster.protocol.rpc.ClientApi;
import muster.protocol.rpc.NodeCredentials;
import org.jspecify.annotations.Nullable;

/** All of a client's traffic with the servers. The client dials every connection; none is dialled to it. */
public final class Uplink implements AutoCloseable {
    private final ServerList servers;
    private final NodeCredentials credentials;
    private final Reports reports;
    private final Heartbeats heartbeats;
    private volatile @Nullable Assignments assignments;
    private volatile @Nullable Allocations allocations;
    private volatile boolean aclEnabled;
    private @Nullable CallListeners calls;

    public Uplink(ServerList servers, NodeCredentials credentials) {
        this.servers = servers;
        this.credentials = credentials;
        reports = new Reports(
                servers, credentials, batch -> requireNonNull(allocations).acknowledged(batch));
        heartbeats = new Heartbeats(servers, credentials, answer -> {
            aclEnabled = answer.aclEnabled();
            requireNonNull(assignments).heartbeatAnswered(answer);
        });
    }

    /** Completes with the node's id once it is registered. */
    public CompletableFuture<String> start(Supplier<NodeInfo> node, Allocations allocations, ClientApi api) {
        this.allocations = allocations;
        Assignments started = new Assignments(servers, credentials, node, allocations, reports);
        assignments = started;
        started.followServerInUse();
        reports.followServerInUse();
        List.of(started, heartbeats, reports).forEach(Caller::start);
        calls = new CallListeners(servers, credentials, api);
        calls.start();
        return started.registered();
    }

    public void report(String allocationId, ClientReport report) {
        reports.offer(allocationId, report);
    }

    public void registerAgain() {
        Assignments started = assignments;
        if (started != null) {
            started.registerAgain();
        }
    }

    /** What the server that last answered said. */
    public boolean aclEnabled() {
        return aclEnabled;
    }

    public Contact contact() {
        return heartbeats.contact();
    }

    @Override
    public void close() {
        Stream.of(assignments, heartbeats, reports).filter(Objects::nonNull).forEach(Caller::close);
        if (calls != null) {
            calls.close();
        }
    }
}
