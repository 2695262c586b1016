package muster.client.servers;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import muster.protocol.rpc.Heartbeat;
import muster.protocol.rpc.NodeCredentials;
import muster.protocol.rpc.Rpc;
import org.jspecify.annotations.Nullable;

/** Tells a server that the node is alive, three times within each TTL, on a thread and a connection of its own. */
final class Heartbeats extends Caller {
    private static final Duration SHORTEST_PATIENCE = Duration.ofMillis(300);
    private static final Duration LONGEST_PATIENCE = Duration.ofSeconds(2);
    private static final Duration BETWEEN_SERVERS = Duration.ofMillis(50);
    private static final int MOST_DOUBLINGS = 2;

    private final Consumer<Heartbeat.Answer> listener;
    private volatile Duration ttl = Duration.ofSeconds(2);
    private volatile long answeredNanos;
    private volatile boolean answered;
    /** How many answers in a row came from a server without a leader. */
    private long leaderless;

    private long dueNanos = System.nanoTime();

    Heartbeats(ServerList servers, NodeCredentials credentials, Consumer<Heartbeat.Answer> listener) {
        super("heartbeat", servers, credentials);
        this.listener = listener;
    }

    @Override
    void awaitTurn() throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(dueNanos - System.nanoTime());
    }

    /** Other calls, refused by the live servers for want of a leader, may keep turning the client to a stalled one. */
    @Override
    ServerAddress choose(@Nullable ServerAddress justFailed) throws IOException {
        return justFailed == null ? servers.current() : servers.after(justFailed);
    }

    @Override
    void call(ServerAddress server) throws IOException {
        long sent = System.nanoTime();
        Heartbeat.Answer answer = channel.call(server, Rpc.HEARTBEAT, new Heartbeat(), patience());
        if (answer.ttl().compareTo(Duration.ZERO) > 0) {
            ttl = answer.ttl();
        }
        answeredNanos = System.nanoTime();
        answered = true;
        dueNanos = sent + ttl.toNanos() / 3;
        servers.learn(answer.servers(), !answer.leaderless());
        leaderless = answer.leaderless() ? leaderless + 1 : 0;
        if (answer.leaderless()) {
            // Nobody may hear of this heartbeat. Once all servers have said so, the usual pace is quick enough.
            servers.failed(server);
            dueNanos = leaderless < servers.all().size() ? sent + BETWEEN_SERVERS.toNanos() : dueNanos;
        }
        listener.accept(answer);
    }

    /** Short enough to get past two stalled servers within a TTL; longer once all of them prove slow. */
    private Duration patience() {
        Duration share = Collections.min(List.of(ttl.dividedBy(4), LONGEST_PATIENCE));
        return Collections.max(List.of(share, SHORTEST_PATIENCE))
                .multipliedBy(1L << Math.min(failedRounds(), MOST_DOUBLINGS));
    }

    @Override
    Duration longestPause() {
        return Collections.min(List.of(ttl.dividedBy(4), super.longestPause()));
    }

    Contact contact() {
        return new Contact(ttl, answered ? Duration.ofNanos(System.nanoTime() - answeredNanos) : null);
    }
}
