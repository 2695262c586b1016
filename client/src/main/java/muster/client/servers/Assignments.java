package muster.client.servers;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import muster.client.allocation.Allocations;
import muster.protocol.job.JobVersion;
import muster.protocol.node.NodeInfo;
import muster.protocol.rpc.AwaitAllocations;
import muster.protocol.rpc.Heartbeat;
import muster.protocol.rpc.NodeCredentials;
import muster.protocol.rpc.Register;
import muster.protocol.rpc.Rpc;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Registers the node, then keeps one request for its allocations parked on a server. */
final class Assignments extends Caller {
    private static final Logger LOG = LoggerFactory.getLogger(Assignments.class);
    private static final Duration WAIT = Duration.ofSeconds(30);
    /** The end of an allocation on another node is not among this node's orders, so it may wake nobody. */
    private static final Duration WAIT_WHILE_HELD_BACK = Duration.ofMillis(500);

    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    private final Supplier<NodeInfo> node;
    private final Allocations allocations;
    private final Reports reports;
    private final AtomicBoolean mustRegister = new AtomicBoolean(true);
    private final CompletableFuture<String> registered = new CompletableFuture<>();
    private volatile boolean polling;
    /** The newest index seen. An older answer could lack allocations, which would then be stopped. */
    private long newest;

    private long applied;
    private volatile @Nullable NodeInfo described;
    private boolean heldBack;

    Assignments(
            ServerList servers,
            NodeCredentials credentials,
            Supplier<NodeInfo> node,
            Allocations allocations,
            Reports reports) {
        super("allocations", servers, credentials);
        this.node = node;
        this.allocations = allocations;
        this.reports = reports;
    }

    CompletableFuture<String> registered() {
        return registered;
    }

    void registerAgain() {
        mustRegister.set(true);
        if (polling) {
            channel.abortUnless(any -> false);
        }
    }

    /** Also repairs a change of description that came just as a poll began, and so failed to end it. */
    void heartbeatAnswered(Heartbeat.Answer answer) {
        if (answer.mustRegister() || !node.get().equals(described)) {
            registerAgain();
        }
    }

    @Override
    void awaitTurn() {}

    @Override
    void call(ServerAddress server) throws IOException {
        if (mustRegister.get() || !node.get().equals(described)) {
            register(server);
            return;
        }
        SortedMap<String, JobVersion> versions = allocations.versions();
        AwaitAllocations.Answer answer;
        polling = true;
        try {
            AwaitAllocations request = new AwaitAllocations(
                    applied, List.copyOf(versions.keySet()), heldBack ? WAIT_WHILE_HELD_BACK : WAIT);
            answer = channel.call(server, Rpc.ALLOCATIONS, request, WAIT.plus(TIMEOUT));
        } catch (IOException e) {
            if (mustRegister.get()) {
                return;
            }
            throw e;
        } finally {
            polling = false;
        }
        if (answer.index() < newest) {
            throw new IOException("its view is at index %d, and %d has been seen".formatted(answer.index(), newest));
        }
        newest = answer.index();
        applied = answer.index();
        heldBack = !answer.heldBack().isEmpty();
        answer.versions().forEach(version -> versions.put(version.ref().key(), version));
        reports.retain(answer.ids());
        allocations.apply(answer, versions);
    }

    private void register(ServerAddress server) throws IOException {
        NodeInfo info = node.get();
        // Taken even if lower than what was seen: a registration is a write, so only a new journal can go back.
        newest = channel.call(server, Rpc.REGISTER, new Register(info), TIMEOUT).index();

        // A heartbeat that was answered meanwhile may have asked for the very registration that has just been made.
        mustRegister.set(false);
        described = info;
        applied = 0;
        LOG.info("Node {} is registered as {}", info.name(), info.id());
        registered.complete(info.id());
    }
}
