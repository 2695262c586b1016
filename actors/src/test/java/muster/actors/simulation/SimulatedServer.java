package muster.actors.simulation;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import muster.actors.gateway.Gateway;
import muster.actors.leader.Court;
import muster.actors.leader.Custody;
import muster.actors.leader.LeaderReadings;
import muster.actors.leader.Reign;
import muster.actors.leader.Seat;
import muster.actors.time.Ticker;
import muster.actors.view.View;
import muster.actors.wire.Post;
import muster.actors.wire.Submit;
import muster.actors.wire.ToLeader;
import muster.actors.wire.ToServer;
import muster.persistence.log.Annex;
import muster.persistence.log.Log;
import muster.persistence.log.Snapshot;
import muster.persistence.plugin.SizedWrite;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.ServerInfo;
import muster.protocol.entity.EntityId;
import muster.protocol.journal.CommandId;
import muster.protocol.journal.SnapshotRestored;
import muster.protocol.journal.Submission;
import muster.protocol.journal.Write;
import muster.protocol.view.ClusterState;

/** One run of a server's process: a real gateway, view, entities and, when it holds the record, a real leader. */
final class SimulatedServer implements Post, Seat, Executor {
    private static final long BEAT_MILLIS = 200;

    final String name;
    final View view;
    final Gateway gateway;
    LeaderReadings readings = LeaderReadings.NONE;
    boolean partitioned;
    boolean cutFromJournal;

    private final World world;
    private final String address;
    private final ServerInfo info;
    private final Log log;
    private final Map<EntityId, SimulatedEntity> entities = new TreeMap<>();
    private final Deque<Runnable> mailbox = new ArrayDeque<>();
    private boolean crashed;
    private long pausedUntil;
    private Reign reign;
    private long term;
    private long confirmedAt = Ticker.NEVER;
    private long journalSeenAt;

    SimulatedServer(World world, String name, int start) {
        this.world = world;
        this.name = name;
        address = name + "#" + start;
        info = new ServerInfo(name, "global", "dc1", name, 4648, name + ":4647", name + ":4646", "test");
        journalSeenAt = world.timeline.now();
        log = world.journal.through(call -> world.callJournal(this, call)).log();
        view = new View(this, world.timeline.ticker);
        gateway = new Gateway(new Gateway.Parts(
                info,
                this,
                view,
                world.timeline.ticker,
                new Random(world.random.nextLong()),
                this,
                4,
                this::journalProblem));
        view.open(
                Snapshot.EMPTY,
                new View.Source(log, Annex.NONE, () -> CompletableFuture.completedFuture(Snapshot.EMPTY)));
        whileAwake(Gateway.TICK.toMillis(), () -> {
            gateway.tick();
            if (reign != null) {
                reign.tick();
            }
        });
        whileAwake(BEAT_MILLIS + start % 7, this::beat);
    }

    private void whileAwake(long period, Runnable task) {
        world.timeline.every(period, () -> {
            if (isAwake()) {
                execute(task);
            }
            return !crashed;
        });
    }

    @Override
    public void execute(Runnable task) {
        mailbox.add(task);
        if (mailbox.size() == 1) {
            world.timeline.after(0, this::drain);
        }
    }

    private void drain() {
        while (isAwake() && !mailbox.isEmpty()) {
            mailbox.getFirst().run();
            mailbox.removeFirst();
        }
    }

    void pause(long millis) {
        pausedUntil = Math.max(pausedUntil, world.timeline.now() + millis);
        world.timeline.after(millis, this::drain);
    }

    void crash() {
        crashed = true;
    }

    boolean isCrashed() {
        return crashed;
    }

    boolean isAwake() {
        return !crashed && world.timeline.now() >= pausedUntil;
    }

    boolean reaches(SimulatedServer other) {
        return other == this || (!partitioned && !other.partitioned);
    }

    boolean reachesJournal() {
        return !cutFromJournal && !world.journalDown;
    }

    ClusterStatus status() {
        return gateway.contact().status(info);
    }

    /** Renews the record, learns of its loss, or takes it once the lease has run out. */
    private void beat() {
        long now = world.timeline.now();
        if (!reachesJournal() || world.chance(world.unreliability)) {
            return;
        }
        journalSeenAt = now;
        if (world.holder != this && reign != null) {
            abandon("another server has taken over");
        } else if (world.holder != this && now - world.renewedAt > LEASE_MILLIS) {
            world.holder = this;
            term = ++world.term;
            Court court = new Court(
                    info,
                    World.HEARTBEATS,
                    Simulation.GC,
                    this,
                    view,
                    gateway.submissions(),
                    gateway.contact()::lastKnownServers,
                    this,
                    UNENCRYPTED,
                    world.timeline.ticker,
                    this,
                    latest -> readings = latest);
            reign = new Reign(
                    court, term, log, this, task -> world.timeline.after(Reign.LINGER.toMillis(), () -> execute(task)));
            reign.begin();
        }
        if (world.holder == this) {
            world.renewedAt = now;
            confirmedAt = now;
        }
    }

    @Override
    public long term() {
        return term;
    }

    @Override
    public long confirmedAt() {
        return world.bug == PlantedBug.ENDLESS_LEASE ? Long.MAX_VALUE : confirmedAt;
    }

    @Override
    public void hurry() {
        // The next beat is soon enough.
    }

    @Override
    public Optional<String> journalProblem() {
        return world.timeline.now() - journalSeenAt > 2500 && !reachesJournal()
                ? Optional.of("the journal is unavailable")
                : Optional.empty();
    }

    @Override
    public void suspect(ServerInfo server) {
        // The model of sharding already avoids servers that are gone.
    }

    @Override
    public void abandon(String why) {
        if (reign != null) {
            reign.end();
        }
        reign = null;
        term = 0;
        if (world.holder == this) {
            world.holder = null;
        }
    }

    @Override
    public String self() {
        return address;
    }

    @Override
    public String leaderAddress() {
        return address;
    }

    /** A server that still believes that it leads says hello to itself. */
    @Override
    public void toSingleton(ToLeader message) {
        toLeader(reign != null ? this : world.holder, message);
    }

    @Override
    public void toLeader(String leader, ToLeader message) {
        toLeader(world.at(leader), message);
    }

    private void toLeader(SimulatedServer leader, ToLeader message) {
        world.send(this, leader, message, ToLeader.class, received -> {
            if (leader.reign != null) {
                leader.reign.receive(world.bug == PlantedBug.NO_FOLLOWS_CHECK ? forged(received) : received);
            }
        });
    }

    private ToLeader forged(ToLeader message) {
        if (!(message instanceof ToLeader.Append append)) {
            return message;
        }
        Write write = append.write().write();
        long latest = world.truth().ledger().markOf(write.entity());
        Write following = new Write(write.entity(), latest, write.mark(), write.parts());
        return new ToLeader.Append(
                append.from(), new SizedWrite(following, append.write().bytes()));
    }

    @Override
    public void toServer(String server, ToServer message) {
        SimulatedServer to = world.at(server);
        world.send(this, to, message, ToServer.class, received -> to.gateway.receive(received));
    }

    @Override
    public void toEntity(Submit message) {
        Submission submission = message.submission();
        EntityId id = submission.command().entity();
        SimulatedServer host = world.hostOf(id, this);
        if (world.bug == PlantedBug.NO_COMMAND_IDS && world.chance(world.unreliability)) {
            CommandId fresh = new CommandId(submission.id().deadlineMillis(), world.random.nextLong());
            toEntity(new Submit(new Submission(fresh, submission.origin(), submission.command()), address));
        }
        world.send(
                this,
                host,
                message,
                Submit.class,
                received -> host.entities
                        .computeIfAbsent(id, key -> new SimulatedEntity(id, host, world))
                        .receive(received));
    }

    private static final Custody UNENCRYPTED = new Custody() {
        @Override
        public String makeFirstKey() {
            return null;
        }

        @Override
        public void shareWith(String address) {}

        @Override
        public CompletionStage<ClusterState> load(SnapshotRestored restore) {
            throw new UnsupportedOperationException("the simulation restores no snapshot");
        }
    };
}
