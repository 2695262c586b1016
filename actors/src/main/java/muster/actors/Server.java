package muster.actors;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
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
import muster.actors.gateway.Gateway;
import muster.actors.leader.Court;
import muster.actors.leader.LeaderReadings;
import muster.actors.membership.ActorPost;
import muster.actors.membership.ClusterSession;
import muster.actors.membership.JournalHealth;
import muster.actors.membership.Membership;
import muster.actors.membership.Tenure;
import muster.actors.time.Reminder;
import muster.actors.time.Threads;
import muster.actors.time.Ticker;
import muster.actors.view.JournalHistory;
import muster.actors.view.View;
import muster.persistence.history.Archivist;
import muster.persistence.history.JournalReader;
import muster.persistence.history.Storage;
import muster.persistence.log.DamagedJournalException;
import muster.protocol.control.ControlPlane;
import muster.protocol.control.UnavailableException;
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
    private static final Duration ARCHIVE_EVERY = Duration.ofSeconds(10);
    private static final Duration DRAIN_PATIENCE = Duration.ofSeconds(1);

    private final ServerSettings settings;
    private final Ticker ticker = Ticker.SYSTEM;
    private final ExecutorService folder = Threads.pool("view", 1, QUEUE);
    private final ExecutorService dutyThread = Threads.pool("duties", 1, QUEUE);
    private final ExecutorService planners;
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor(Threads.named("clock"));
    private final ScheduledExecutorService archive =
            Executors.newSingleThreadScheduledExecutor(Threads.named("archive"));
    private final CompletableFuture<Storage> storage = new CompletableFuture<>();
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final AtomicReference<LeaderReadings> leaderReadings = new AtomicReference<>(LeaderReadings.NONE);
    private final JournalHealth health = new JournalHealth(ticker);
    private final ActorPost post = new ActorPost();
    private final View view = new View(folder, ticker);
    private final Reminder archiveTrouble = new Reminder();
    private final Gateway gateway;
    private final JournalHistory history;
    private final Membership membership;
    private final ControlPlane controlPlane;

    private Server(ServerSettings settings) {
        this.settings = settings;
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
        history = new JournalHistory(view, this::storageNow);
        membership = new Membership(this::newSession, storage, gateway.contact()::silence);
        controlPlane = new ServerControlPlane(settings, view, gateway, history, planners, leaderReadings::get);
    }

    /** Returns at once. The server keeps trying a journal that is out of reach. */
    public static Server start(ServerSettings settings) {
        return start(settings, () -> Storage.openForServer(settings.journal()));
    }

    static Server start(ServerSettings settings, Supplier<Storage> journal) {
        checkPort(settings);
        Server server = new Server(settings);
        server.archive.execute(() -> server.load(journal));
        server.membership.start();
        server.every(server.clock, Gateway.TICK, server::tick);
        server.every(server.archive, ARCHIVE_EVERY, server::tendJournal);
        return server;
    }

    public ControlPlane controlPlane() {
        return controlPlane;
    }

    /** Completes when this server has read the journal and knows a leader. */
    public CompletionStage<Void> ready() {
        return ready;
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
                tenure,
                ticker,
                dutyThread,
                leaderReadings::set);
        return new ClusterSession(settings.bindHost(), settings.tls().remoting(), court, tenure, post, gateway);
    }

    /** A server joins only once it has read the journal, so that it is never given work it cannot do. */
    private void load(Supplier<Storage> journal) {
        Storage opened = null;
        while (!archive.isShutdown()) {
            long began = ticker.millis();
            try {
                opened = opened != null ? opened : journal.get();
                JournalReader reader = new JournalReader(opened);
                view.open(
                        reader.latest(index -> {}),
                        new View.Source(
                                opened.log(),
                                () -> CompletableFuture.supplyAsync(() -> reader.latest(index -> {}), archive)));
                health.reached();
                storage.complete(opened);
                return;
            } catch (RuntimeException e) {
                health.failed(e, began);
                LockSupport.parkNanos(CONNECT_RETRY.toNanos());
            }
        }
        if (opened != null) {
            opened.close();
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

    private void tendJournal() {
        try {
            if (controlPlane.status().leads()) {
                new Archivist(storageNow(), settings.retention()).tend(view.snapshot(), ticker.wall());
            }
        } catch (UnavailableException | DamagedJournalException e) {
            if (archiveTrouble.isDue(ticker.millis())) {
                LOG.warn("checkpoints and retention are on hold: {}", e.getMessage());
            }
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
        Stream.of(clock, archive, planners, dutyThread, folder).forEach(ExecutorService::shutdownNow);
        gateway.submissions().abandonAll();
        history.close();
        if (storage.isDone()) {
            storage.join().close();
        }
    }
}
