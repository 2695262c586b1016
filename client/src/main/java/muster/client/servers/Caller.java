package muster.client.servers;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import muster.client.os.Threads;
import muster.protocol.rpc.NodeCredentials;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A thread that keeps calling whichever server is in use. When a call fails it moves the whole client on to the next
 * server at once, and pauses only after all have failed.
 */
abstract class Caller implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Caller.class);
    private static final Duration COMPLAINT_INTERVAL = Duration.ofSeconds(30);
    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 1000;

    final ServerList servers;
    final RpcChannel channel;
    private final String purpose;
    private final Thread thread;
    private int failures;
    private @Nullable ServerAddress lastFailed;
    private Instant complained = Instant.EPOCH;

    Caller(String purpose, ServerList servers, NodeCredentials credentials) {
        this.purpose = purpose;
        this.servers = servers;
        channel = new RpcChannel(servers, credentials);
        thread = Threads.named(purpose).newThread(this::run);
    }

    /** Waits until a call is due. */
    abstract void awaitTurn() throws InterruptedException;

    abstract void call(ServerAddress server) throws IOException;

    ServerAddress choose(@Nullable ServerAddress justFailed) throws IOException {
        return servers.current();
    }

    final void start() {
        thread.start();
    }

    /** Has a call end as soon as the client leaves its server, rather than wait for its own timeout. */
    final void followServerInUse() {
        servers.onChange(() -> channel.abortUnless(servers::isCurrent));
    }

    /** How many times in a row every server has failed. */
    final int failedRounds() {
        return failures / Math.max(1, servers.all().size());
    }

    Duration longestPause() {
        return Duration.ofMillis(LONGEST_PAUSE_MILLIS);
    }

    private void run() {
        try {
            while (!thread.isInterrupted()) {
                awaitTurn();
                int rounds = failedRounds();
                attempt();
                if (failedRounds() > rounds) {
                    long pause = Math.min(
                            FIRST_PAUSE_MILLIS << Math.min(rounds, 10),
                            longestPause().toMillis());
                    Thread.sleep(ThreadLocalRandom.current().nextLong(pause / 2, pause + 1));
                }
            }
        } catch (InterruptedException e) {
            thread.interrupt();
        }
    }

    private void attempt() {
        ServerAddress server = null;
        try {
            server = choose(lastFailed);
            call(server);
            lastFailed = null;
            if (failedRounds() > 0 && !complained.equals(Instant.EPOCH)) {
                LOG.info("The {} call succeeds again, on {}", purpose, server);
                complained = Instant.EPOCH;
            }
            failures = 0;
        } catch (IOException | RuntimeException e) {
            failures++;
            lastFailed = server;
            if (server != null) {
                servers.failed(server);
            }
            complain(server, e);
        }
    }

    private void complain(@Nullable ServerAddress server, Exception failure) {
        Instant now = Instant.now();
        if (failedRounds() > 1 && !thread.isInterrupted() && now.isAfter(complained.plus(COMPLAINT_INTERVAL))) {
            complained = now;
            LOG.warn(
                    "No server takes the {} call; tasks run on, and it is retried. Last from {}: {}",
                    purpose,
                    server,
                    failure.toString());
        }
    }

    @Override
    public void close() {
        thread.interrupt();
        channel.close();
    }
}
