package muster.actors.membership;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import muster.actors.leader.Seat;
import muster.actors.time.Ticker;
import muster.persistence.Stages;
import muster.persistence.lease.ClusterRecord;
import muster.persistence.lease.Incarnation;
import muster.persistence.lease.RecordStore;
import muster.protocol.control.ServerInfo;
import muster.protocol.control.UnavailableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one actor system in the cluster for as long as that works: it watches or renews the cluster record, and does what
 * the {@link Arbiter} decides. {@link #run} blocks its thread; any thread may call the rest.
 */
public final class Tenure implements Seat {
    private static final Logger LOG = LoggerFactory.getLogger(Tenure.class);
    private static final long BEAT_MILLIS = 200;
    /** The beat while a change of leader is under way. */
    private static final long QUICK_BEAT_MILLIS = 40;

    private static final long PROBE_AFTER_MILLIS = 450;
    private static final long PROBE_EVERY_MILLIS = 250;
    private static final long PAUSE_MILLIS = 1500;

    private final JournalHealth health;
    private final Ticker ticker;
    private final Semaphore alarm = new Semaphore(0);
    private final Set<String> suspects = ConcurrentHashMap.newKeySet();
    private final Set<Incarnation> dead = new HashSet<>();
    private final Set<Incarnation> removed = new HashSet<>();
    private final CountDownLatch released = new CountDownLatch(1);
    private volatile long term;
    private volatile long confirmedAt = Ticker.NEVER;
    private volatile @Nullable String ending;
    private volatile boolean leaving;
    private volatile boolean handingOver;
    private volatile Runnable onRenewal = () -> {};
    private @Nullable Incarnation joining;
    private @Nullable ClusterRecord lastTried;
    private long probedAt = Ticker.NEVER;
    private long trustDetectorFrom = Ticker.NEVER;

    public Tenure(JournalHealth health, Ticker ticker) {
        this.health = health;
        this.ticker = ticker;
    }

    /** Returns why this actor system's time in the cluster has ended. */
    public String run(PekkoCluster cluster, RecordStore store, LongSupplier leaderSilence) throws InterruptedException {
        Arbiter arbiter = new Arbiter(cluster.self());
        long steppedAt = ticker.millis();
        while (ending == null) {
            long began = ticker.millis();
            try {
                exchange(arbiter, cluster, store);
                if (ticker.millis() - steppedAt > PAUSE_MILLIS) {
                    arbiter.blink();
                    trustDetectorFrom = ticker.millis() + PAUSE_MILLIS;
                } else {
                    act(arbiter, cluster, store, leaderSilence.getAsLong());
                }
                health.reached();
            } catch (UnavailableException e) {
                arbiter.blink();
                health.failed(e, began);
            }
            steppedAt = ticker.millis();
            if (cluster.isExpelled() && !leaving) {
                abandon("the other servers have removed this one");
            }
            boolean changing = term == 0 && arbiter.staleFor(steppedAt) > PROBE_AFTER_MILLIS;
            if (alarm.tryAcquire(changing ? QUICK_BEAT_MILLIS : BEAT_MILLIS, TimeUnit.MILLISECONDS)) {
                alarm.drainPermits();
            }
        }
        term = 0;
        released.countDown();
        return ending;
    }

    /** Renews the record, gives it up, or reads it. */
    private void exchange(Arbiter arbiter, PekkoCluster cluster, RecordStore store) {
        ClusterRecord known = arbiter.record();
        if (!known.isHeldBy(cluster.self())) {
            ClusterRecord seen = Stages.await(store.read());
            arbiter.observe(seen, ticker.millis());
        } else if (handingOver) {
            ClusterRecord.State state =
                    cluster.hasHeirs() ? ClusterRecord.State.HANDED_OVER : ClusterRecord.State.VACANT;
            write(arbiter, cluster, store, known.next(state));
        } else {
            write(arbiter, cluster, store, known.next(ClusterRecord.State.HELD));
        }
        if (handingOver && !arbiter.record().isHeldBy(cluster.self())) {
            released.countDown();
        }
    }

    private void write(Arbiter arbiter, PekkoCluster cluster, RecordStore store, ClusterRecord next) {
        long began = ticker.millis();
        ClusterRecord expected = arbiter.record();
        // If an earlier try landed unseen, the record is `next` already, and the lease runs from that try.
        boolean firstTry = !next.equals(lastTried);
        lastTried = next;
        ClusterRecord stored = Stages.await(store.replace(expected, next));
        arbiter.observe(stored, ticker.millis());
        if (stored.isHeldBy(cluster.self())) {
            if (firstTry && stored.equals(next)) {
                confirmedAt = began;
            } else {
                hurry();
            }
            term = stored.term();
            onRenewal.run();
        } else if (term != 0 && !handingOver) {
            abandon("%s has taken over as leader".formatted(stored.holder()));
        }
    }

    private void act(Arbiter arbiter, PekkoCluster cluster, RecordStore store, long leaderSilence) {
        long now = ticker.millis();
        probe(cluster, arbiter.staleFor(now) > PROBE_AFTER_MILLIS, now);
        if (!arbiter.record().isHeldBy(cluster.self()) && !leaving) {
            Move move = arbiter.next(cluster.members(dead), leaderSilence, now);
            if (move instanceof Move.Take) {
                write(arbiter, cluster, store, arbiter.record().takenBy(cluster.self()));
            } else if (move instanceof Move.Join join) {
                join(cluster, join.holder());
            } else if (move instanceof Move.Rejoin rejoin) {
                abandon(rejoin.why());
            }
        }
        if (arbiter.record().isHeldBy(cluster.self())) {
            govern(arbiter, cluster);
        }
    }

    private void govern(Arbiter arbiter, PekkoCluster cluster) {
        List<Peer> members = cluster.members(dead);
        if (members.isEmpty()) {
            join(cluster, cluster.self());
        }
        if (ticker.millis() < trustDetectorFrom) {
            return;
        }
        for (Incarnation unwanted : arbiter.toRemove(members, ticker.millis())) {
            if (removed.add(unwanted)) {
                LOG.warn("removing server {} from the cluster; it rejoins by itself if it is alive", unwanted);
                cluster.remove(unwanted);
            }
        }
    }

    private void join(PekkoCluster cluster, Incarnation server) {
        if (!server.equals(joining)) {
            joining = server;
            LOG.info(
                    server.equals(cluster.self()) ? "founding the cluster at {}" : "joining the cluster at {}", server);
            cluster.join(server);
        }
    }

    private void probe(PekkoCluster cluster, boolean all, long now) {
        if (now - probedAt < PROBE_EVERY_MILLIS || (!all && suspects.isEmpty())) {
            return;
        }
        probedAt = now;
        List<Incarnation> members = cluster.members(dead).stream().map(Peer::id).toList();
        dead.retainAll(members);
        removed.retainAll(members);
        for (Incarnation member : members) {
            // Pekko writes an IPv6 address in brackets, and a server advertises it without.
            boolean inQuestion = all || suspects.contains(member.toString().replaceAll("[\\[\\]]", ""));
            if (inQuestion && !member.equals(cluster.self()) && !dead.contains(member) && PortProbe.refuses(member)) {
                dead.add(member);
            }
        }
        suspects.clear();
    }

    public void onRenewal(Runnable task) {
        onRenewal = task;
    }

    /** The server is shutting down, so it takes the record no more. */
    public void leave() {
        leaving = true;
    }

    /** Gives the record up, so that the successor need not wait out the lease. The leader must have stopped. */
    public void handOver() {
        handingOver = true;
        hurry();
    }

    public boolean awaitHandOver(Duration patience) throws InterruptedException {
        return term == 0 || released.await(patience.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public long term() {
        return ending == null ? term : 0;
    }

    @Override
    public long confirmedAt() {
        return confirmedAt;
    }

    @Override
    public void hurry() {
        if (alarm.availablePermits() == 0) {
            alarm.release();
        }
    }

    @Override
    public Optional<String> journalProblem() {
        return health.problem();
    }

    @Override
    public void suspect(ServerInfo server) {
        suspects.add(server.host() + ":" + server.serfPort());
    }

    @Override
    public void abandon(String why) {
        if (ending == null) {
            ending = why;
        }
        hurry();
    }
}
