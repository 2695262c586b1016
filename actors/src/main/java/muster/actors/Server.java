package muster.actors;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import muster.actors.custody.KeyKeeper;
import muster.actors.custody.Steward;
import muster.actors.gateway.Gateway;
import muster.actors.leader.Court;
import muster.actors.leader.LeaderReadings;
import muster.actors.membership.ActorPost;
import muster.actors.membership.ClusterSession;
import muster.actors.membership.JournalHealth;
import muster.actors.membership.Membership;
import muster.actors.membership.Tenure;
import muster.actors.time.Threads;
import muster.actors.time.Ticker;
import muster.actors.view.JournalHistory;
import muster.actors.view.View;
import muster.actors.wire.ToServer;
import muster.persistence.IoFailures;
import muster.persistence.Stages;
import muster.persistence.history.JournalReader;
import muster.persistence.history.Storage;
import muster.persistence.keys.Keystore;
import muster.persistence.keys.MissingKeyException;
import muster.persistence.log.Snapshot;
import muster.protocol.control.ControlPlane;
import muster.protocol.control.UnavailableException;
import muster.protocol.schema.NewerFormatException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One server: its view, its place in the cluster, its workers, and the leader whenever that is here. */
public final class Server implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);
    /** An evaluation spends most of its time waiting for commits, so each planning thread can serve many. */
    private static final int EVALUATIONS_PER_WORKER = 32;
    /** What feeds these queues is bounded further up; this only stops a bug from taking the heap. */
    private static final int QUEUE = 1 << 16;

    private static final Duration CONNECT_RETRY = Duration.ofMillis(250);
    private static final Duration KEY_RETRY = Duration.ofMillis(100);
    private static final Duration ARCHIVE_EVERY = Duration.ofSeconds(10);
    private static final Duration INDEX_EVERY = Duration.ofSeconds(1);
    private static final Duration DRAIN_PATIENCE = Duration.ofSeconds(1);

    private final ServerSettings settings;
    private final Ticker ticker = Ticker.SYSTEM;
    private final ExecutorService folder = Threads.pool("view", 1, QUEUE);
    private final ExecutorService dutyThread = Threads.pool("duties", 1, QUEUE);
    private final ExecutorService planners;
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor(Threads.named("clock"));
    private final ScheduledExecutorService archive =
            Executors.newSingleThreadScheduledExecutor(Threads.named("archive"));
    private final ScheduledExecutorService indexThread =
            Executors.newSingleThreadScheduledExecutor(Threads.named("index"));
    private final ScheduledExecutorService keyThread =
            Executors.newSingleThreadScheduledExecutor(Threads.named("keys"));
    private final CompletableFuture<Storage> storage = new CompletableFuture<>();
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final AtomicReference<LeaderReadings> leaderReadings = new AtomicReference<>(LeaderReadings.NONE);
    private final JournalHealth health = new JournalHealth(ticker);
    private final ActorPost post = new ActorPost();
    private final View view = new View(folder, ticker);
    private final Gateway gateway;
    private final JournalHistory history;
    private final Membership membership;
    private final ControlPlane controlPlane;

    private final Keystore keystore;
    private final KeyKeeper keys;
    private final Steward steward;
    private final Upkeep upkeep;

    private Server(ServerSettings settings, Keystore keystore) {
        this.settings = settings;
        this.keystore = keystore;
        planners = Threads.pool("scheduler", Math.max(1, settings.workers()), QUEUE);
        gateway = new Gateway(new Gateway.Parts(
                settings.self(),
                post,
                view,
                ticker,
                new SecureRandom(),
                planners,
                settings.workers() * EVALUATIONS_PER_WORKER,
                health::problem));
        keys = new KeyKeeper(new KeyKeeper.Parts(
                keystore,
                post,
                view,
                gateway.submissions(),
                () -> gateway.contact().status(settings.self()),
                ticker,
                keyThread,
                settings.keys().longestUse()));
        steward = new Steward(settings.self(), keys, gateway, view, this::storageNow);
        history = new JournalHistory(view, this::storageNow);
        membership = new Membership(this::newSession, storage, gateway.contact()::silence);
        upkeep =
                new Upkeep(view, this::storageNow, () -> controlPlane().status().leads(), settings.retention(), ticker);
        controlPlane = new ServerControlPlane(
                settings, view, gateway, history, steward, planners, leaderReadings::get, upkeep::isArchiveOnHold);
    }

    /** Returns at once. The server keeps trying a journal that is out of reach. */
    public static Server start(ServerSettings settings) {
        return start(settings, () -> Storage.openForServer(settings.journal()));
    }

    static Server start(ServerSettings settings, Supplier<Storage> journal) {
        checkPort(settings);
        Server server = new Server(settings, openKeystore(settings.keys().folder()));
        server.archive.execute(() -> server.load(journal));
        server.membership.start();
        server.view.outdated().thenAcceptAsync(server::retire, server.archive);
        server.every(server.clock, Gateway.TICK, server::tick);
        server.every(server.keyThread, KeyKeeper.TICK, server.keys::tick);
        server.every(server.archive, ARCHIVE_EVERY, server.upkeep::archive);
        server.every(server.indexThread, INDEX_EVERY, server.upkeep::extendIndex);
        server.every(server.indexThread, ARCHIVE_EVERY, server.upkeep::trimIndex);
        return server;
    }

    public ControlPlane controlPlane() {
        return controlPlane;
    }

    /** Completes when this server has read the journal and knows a leader. */
    public CompletionStage<Void> ready() {
        return ready;
    }

    private static Keystore openKeystore(Path folder) {
        try {
            return new Keystore(folder);
        } catch (IOException e) {
            throw new ServerStartException("cannot use the keystore %s: %s".formatted(folder, IoFailures.reason(e)), e);
        } catch (NewerFormatException e) {
            throw new ServerStartException(Stages.messageOf(e), e);
        }
    }

    private static void checkPort(ServerSettings settings) {
        int port = settings.self().serfPort();
        try (ServerSocket socket = new ServerSocket()) {
            socket.setReuseAddress(true);
            socket.bind(new InetSocketAddress(settings.bindHost(), port));
        } catch (IOException e) {
            throw new ServerStartException(
                    "cannot listen on the serf port %s:%d: %s".formatted(settings.bindHost(), port, e.getMessage()), e);
        }
    }

    private ClusterSession newSession() {
        Tenure tenure = new Tenure(health, ticker);
        Court court = new Court(
                settings.self(),
                settings.heartbeats(),
                settings.gc(),
                post,
                view,
                gateway.submissions(),
                gateway.contact()::lastKnownServers,
                tenure,
                steward,
                ticker,
                dutyThread,
                leaderReadings::set);
        return new ClusterSession(
                settings.bindHost(), settings.tls().remoting(), court, tenure, post, gateway.journal(), this::receive);
    }

    private void receive(ToServer message) {
        if (message instanceof ToServer.AskKeys ask) {
            keys.shareWith(ask.from());
        } else if (message instanceof ToServer.Keys given) {
            keys.received(given);
        } else {
            gateway.receive(message);
        }
    }

    /** A server joins only once it has read the journal, so that it is never given work it cannot do. */
    private void load(Supplier<Storage> journal) {
        Storage opened = null;
        while (!archive.isShutdown()) {
            long began = ticker.millis();
            try {
                opened = opened != null ? opened : journal.get();
                Storage keyed = opened.withKeys(keystore);
                JournalReader reader = new JournalReader(keyed);
                Snapshot latest = reader.latest(index -> {});
                // It must be able to write as well as read before it can be made the leader.
                keyed.checkpoints().activeIn(latest.state());
                view.open(
                        latest,
                        new View.Source(
                                opened.log(),
                                keyed.checkpoints(),
                                () -> CompletableFuture.supplyAsync(() -> reader.latest(index -> {}), archive)));
                health.reached();
                storage.complete(opened.withKeys(keys.forHistory()));
                return;
            } catch (MissingKeyException e) {
                // Every joiner comes here, so only a wait that lasts from now on is trouble.
                health.reached();
                health.failed(e, ticker.millis());
                if (!awaitKey(requireNonNull(opened))) {
                    break;
                }
            } catch (NewerFormatException e) {
                retire(e);
                break;
            } catch (RuntimeException e) {
                health.failed(e, began);
                LockSupport.parkNanos(CONNECT_RETRY.toNanos());
            }
        }
        if (opened != null) {
            opened.close();
        }
    }

    /** Asks the leader's server until the key is here, or returns false if it never can be. This server never makes one for a journal that has its own. */
    private boolean awaitKey(Storage opened) {
        while (keystore.isSeeking() && !archive.isShutdown()) {
            Stages.whenDone(
                    opened.record().read(),
                    record -> keys.ask(record.holder().host(), record.holder().port()),
                    failure -> {});
            LockSupport.parkNanos(KEY_RETRY.toNanos());
            health.remind();
            try {
                keystore.rescan();
            } catch (IOException e) {
                LOG.debug("cannot read the keystore: {}", e.toString());
            } catch (NewerFormatException e) {
                retire(e);
                return false;
            }
        }
        return true;
    }

    /** A server that cannot read the journal must neither lead nor host entities. Blocks. */
    private void retire(NewerFormatException cause) {
        String why = "this server cannot use the journal until it is upgraded: " + cause.getMessage();
        health.giveUp(why);
        if (!ready.completeExceptionally(new ServerStartException(why, cause))) {
            LOG.error("{}. It leaves the cluster", why);
        }
        gateway.stopTakingWork();
        try {
            membership.leave();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Storage storageNow() {
        if (!storage.isDone()) {
            throw new UnavailableException(health.problem().orElse("this server is still reading the journal"));
        }
        return storage.join();
    }

    private void tick() {
        gateway.tick();
        if (!ready.isDone() && view.isOpen() && controlPlane.status().leader() != null) {
            ready.completeAsync(() -> null, dutyThread);
        }
    }

    // The tasks end with their executors, and report their own failures.
    @SuppressWarnings("FutureReturnValueIgnored")
    private void every(ScheduledExecutorService executor, Duration period, Runnable task) {
        Runnable guarded = () -> {
            try {
                task.run();
            } catch (RuntimeException e) {
                LOG.error("a periodic task failed, and will run again", e);
            }
        };
        executor.scheduleWithFixedDelay(guarded, period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Lets waiting writes finish, hands the shards and the leadership over, and stops. Blocks for that. */
    @Override
    public void close() {
        gateway.stopTakingWork();
        try {
            long until = ticker.millis() + DRAIN_PATIENCE.toMillis();
            while (gateway.submissions().waiting() > 0 && ticker.millis() < until) {
                Thread.sleep(10);
            }
            membership.leave();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        steward.close();
        Stream.of(clock, archive, indexThread, keyThread, planners, dutyThread, folder)
                .forEach(ExecutorService::shutdownNow);
        gateway.submissions().abandonAll();
        history.close();
        if (storage.isDone()) {
            storage.join().close();
        }
    }
}
