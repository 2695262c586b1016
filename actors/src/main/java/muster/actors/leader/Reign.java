package muster.actors.leader;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.Executor;
import muster.actors.broker.Broker;
import muster.actors.duty.Duties;
import muster.actors.time.Ticker;
import muster.actors.wire.Post;
import muster.actors.wire.ToLeader;
import muster.actors.wire.ToServer;
import muster.persistence.Stages;
import muster.persistence.keys.MissingKeyException;
import muster.persistence.log.Log;
import muster.persistence.log.Snapshot;
import muster.persistence.log.StoredBatch;
import muster.persistence.plugin.SizedWrite;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.fold.ViewUpdate;
import muster.protocol.journal.Permit;
import muster.protocol.journal.SnapshotRestored;
import muster.protocol.journal.Write;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.schema.NewerFormatException;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One leader's time in office: the sequencer, the broker and the heartbeat timers, on one thread, so that a permit cannot
 * be withdrawn between its check and the sealing of its write. It holds nothing that the next leader cannot rebuild.
 */
public final class Reign implements Appender.Listener {
    public static final Duration TICK = Duration.ofMillis(50);
    /** How long a write that no caller awaits may wait for another to share its commit. */
    public static final Duration LINGER = Duration.ofMillis(8);
    /** A gap this long between two messages means that the leader was not listening. */
    static final long PAUSE_MILLIS = 1000;

    private static final Logger LOG = LoggerFactory.getLogger(Reign.class);

    private enum Phase {
        OPENING,
        OPEN,
        RESIGNING,
        OVER
    }

    private final Court court;
    private final long epoch;
    private final Post post;
    private final Outbox outbox;
    private final Ticker ticker;
    private final Followers followers = new Followers();
    private final Sequencer sequencer;
    private final Appender appender;
    private final Executor later;
    private final Executor shortly;
    private final LeaseQueue lease;
    private final Broker broker;
    private final NodeWatch nodes;
    private final Duties duties;
    private Phase phase = Phase.OPENING;
    private Snapshot committed;
    private long lastSerial;
    private long dutySerial;
    private long awakeAt;
    private boolean lingering;

    /** Both executors run a task on the thread that makes every other call: one next, and one after {@link #LINGER}. */
    public Reign(Court court, long epoch, Log log, Executor leaderThread, Executor afterLinger) {
        this.court = court;
        this.epoch = epoch;
        post = court.post();
        outbox = new Outbox(post);
        ticker = court.ticker();
        committed = court.view().snapshot();
        awakeAt = ticker.millis();
        followers.expect(court.lastKnownServers().get(), awakeAt);
        sequencer = new Sequencer(epoch, this::honours, court.view().annex());
        later = task -> leaderThread.execute(() -> whileInOffice(task));
        shortly = task -> afterLinger.execute(() -> whileInOffice(task));
        appender = new Appender(log, later, ticker, this);
        lease = new LeaseQueue(court.seat());
        broker = new Broker(() -> ++lastSerial);
        nodes = new NodeWatch(court, epoch, () -> ++lastSerial);
        duties = new Duties(court.view(), court.submitter(), court.gc(), ticker, court.dutyThread());
    }

    public void begin() {
        if (committed.state().ledger().epoch() > epoch) {
            depose("the journal records a later leader");
            return;
        }
        try {
            String firstKey = committed.state().settings().keyring().active().isEmpty()
                    ? court.custody().makeFirstKey()
                    : null;
            appender.store(sequencer.elect(committed, court.self().name(), firstKey, ticker.wall()));
        } catch (MissingKeyException | UncheckedIOException e) {
            depose(Stages.messageOf(e));
        }
    }

    public void receive(ToLeader message) {
        whileInOffice(() -> {
            if (message instanceof ToLeader.Hello hello) {
                greet(hello);
            } else if (phase == Phase.OPEN) {
                serve(message);
            }
        });
    }

    /** To be called every {@link #TICK}, and after each renewal of the lease. */
    public void tick() {
        whileInOffice(() -> {
            long now = ticker.millis();
            appender.retryIfFailed();
            for (String lost : followers.dropLost(now)) {
                broker.revokeAllOf(lost);
                nodes.renew(now);
            }
            followers.late(now).forEach(court.seat()::suspect);
            if (phase == Phase.OPEN) {
                lease.release();
                keepWatch(now);
                broker.wake(ticker.wall(), committed.state().nodes().capacityIndex());
                deliver();
                duties.tick(followers.members());
                court.readings().accept(nodes.readings(broker.counts(), sequencer.queued()));
            }
        });
    }

    /** Takes no more writes. The reign is over once the insert under way has ended. */
    public void resign() {
        whileInOffice(() -> {
            phase = Phase.RESIGNING;
            if (appender.round() == null) {
                end();
            }
        });
    }

    public boolean isOver() {
        return phase == Phase.OVER;
    }

    public void end() {
        if (phase != Phase.OVER) {
            phase = Phase.OVER;
            duties.stop();
            court.readings().accept(LeaderReadings.NONE);
            outbox.flush();
            announce();
        }
    }

    private void whileInOffice(Runnable task) {
        if (phase == Phase.OVER) {
            return;
        }
        long now = ticker.millis();
        if (now - awakeAt > PAUSE_MILLIS) {
            LOG.warn(
                    "the leader was paused for {} ms, so every node and deployment gets its time again", now - awakeAt);
            followers.excuse(now);
            startListening(now);
        }
        awakeAt = now;
        if (court.seat().term() != epoch) {
            depose("another server holds the cluster record");
            return;
        }
        try {
            task.run();
        } catch (MissingKeyException | NewerFormatException e) {
            depose(Stages.messageOf(e));
        }
        outbox.flush();
    }

    private void startListening(long now) {
        nodes.renew(now);
        dutySerial = ++lastSerial;
        duties.authorize(new Permit(epoch, dutySerial), ticker.wall());
    }

    private void keepWatch(long now) {
        if (journalProblem() != null) {
            // Without the journal, a server that restarts cannot rejoin and pass on what it hears.
            startListening(now);
        } else {
            nodes.inquire(followers.addresses(), now);
        }
    }

    private boolean honours(Permit permit) {
        long serial = permit.serial();
        return serial == dutySerial || broker.isLent(serial) || nodes.stands(serial, ticker.millis());
    }

    private void greet(ToLeader.Hello hello) {
        long now = ticker.millis();
        boolean isNew = followers.greet(hello, committed.position().sequence(), now);
        nodes.heard(hello.heard(), now);
        broker.reconcile(hello.from(), hello.working(), now);
        if (isNew) {
            // Before it hears of a leader, so that it could take over at once.
            court.custody().shareWith(hello.from());
            announce();
        } else {
            post.toServer(hello.from(), status());
        }
    }

    private void serve(ToLeader message) {
        long now = ticker.millis();
        if (message instanceof ToLeader.Append append) {
            take(append);
            sequence();
        } else if (message instanceof ToLeader.Appends several) {
            several.appends().forEach(this::take);
            sequence();
        } else if (message instanceof ToLeader.AskIndex ask) {
            // A server may have found the insert under way in the log already, and told a caller of it.
            Runnable answer = () -> appender.afterRound(() -> outbox.add(
                    ask.from(),
                    new ToServer.CommitIndex(ask.serial(), committed.position().index())));
            if (ask.confirmed()) {
                lease.whenConfirmed(now, answer);
            } else {
                lease.whenLeased(now, answer);
            }
        } else if (message instanceof ToLeader.Forget forget) {
            followers.forget(forget.server());
        } else if (message instanceof ToLeader.Renewal renewal) {
            duties.renew(renewal.sessionId());
        } else if (message instanceof ToLeader.Testimony testimony) {
            nodes.testify(testimony, committed.state(), now);
        } else if (message instanceof ToLeader.StillBlocked blocked
                && blocked.permit().epoch() == epoch) {
            broker.stillBlocked(blocked.permit().serial(), blocked.index());
            deliver();
        } else if (message instanceof ToLeader.Nack nack && nack.permit().epoch() == epoch) {
            Evaluation hopeless = broker.nack(nack.permit().serial(), nack.transientFault(), ticker.wall());
            if (hopeless != null) {
                duties.giveUp(hopeless, nack.problem());
            }
        }
    }

    private void take(ToLeader.Append append) {
        Write write = append.write().write();
        SnapshotRestored restore = SnapshotRestored.in(write);
        if (restore == null || restore.state() != null) {
            sequencer.offer(append);
            return;
        }
        Stages.whenDone(
                court.custody().load(restore),
                state -> later.execute(() -> receive(new ToLeader.Append(
                        append.from(),
                        new SizedWrite(
                                restore.holding(write, state), append.write().bytes())))),
                failure -> LOG.warn("cannot load the snapshot to restore: {}", Stages.messageOf(failure)));
    }

    private void sequence() {
        if (!sequencer.canWait()) {
            sequenceNow();
        } else if (!lingering && appender.round() == null) {
            lingering = true;
            shortly.execute(() -> {
                lingering = false;
                if (phase == Phase.OPEN) {
                    sequenceNow();
                }
            });
        }
    }

    private void sequenceNow() {
        while (appender.round() == null && sequencer.queued() > 0) {
            Sequencer.Round round = sequencer.next(committed, ticker.wall());
            if (round.batch() == null) {
                lease.whenLeased(ticker.millis(), () -> reply(round));
            } else {
                appender.store(round);
            }
        }
    }

    private void reply(Sequencer.Round round) {
        round.replies().forEach(reply -> outbox.add(reply.to(), reply.settled()));
    }

    @Override
    public void committed(Sequencer.Round round, StoredBatch batch) {
        ViewUpdate update = round.update();
        committed = new Snapshot(batch.position(), update.after());
        court.view().adopt(batch, update);
        ToServer pushed = new ToServer.Pushed(batch);
        for (String address : followers.addresses()) {
            if (!address.equals(post.self()) && followers.admit(address, batch)) {
                outbox.add(address, pushed);
            }
        }
        reply(round);
        switch (phase) {
            case OPENING -> open();
            case OPEN -> follow(round);
            case RESIGNING, OVER -> end();
        }
    }

    @Override
    public void lost(StoredBatch winner) {
        if (phase != Phase.OPENING || winner.epoch() > epoch) {
            depose("another leader has written to the journal");
            return;
        }
        // The previous leader got one more batch in.
        committed = committed.followedBy(winner, court.view().annex());
        court.view().offer(winner);
        Snapshot viewed = court.view().snapshot();
        if (viewed.position().sequence() > committed.position().sequence()) {
            committed = viewed;
        }
        begin();
    }

    private void open() {
        phase = Phase.OPEN;
        ClusterState state = committed.state();
        long now = ticker.millis();
        state.jobs().evaluations().keySet().forEach(id -> broker.follow(state, id));
        nodes.open(state, now);
        startListening(now);
        duties.start();
        announce();
        LOG.info("leading the cluster in epoch {}, from index {}", epoch, state.index());
    }

    private void follow(Sequencer.Round round) {
        ViewUpdate update = round.update();
        if (update.replacesAll()) {
            // Whatever was decided on the former state must not land on this one.
            update.before().jobs().evaluations().keySet().forEach(id -> broker.follow(ClusterState.EMPTY, id));
            startListening(ticker.millis());
        }
        for (Row row : update.rows()) {
            if (row.table() == Table.EVALUATION) {
                broker.follow(update.after(), row.key(), round::writerOf);
            } else if (row.table() == Table.NODE) {
                nodes.follow(update.after(), row.key(), ticker.millis());
            }
        }
        deliver();
        // The servers fold this batch while the next is made.
        outbox.flush();
        sequence();
    }

    private void deliver() {
        if (committed.state().settings().scheduler().brokerPaused()) {
            return;
        }
        long now = ticker.millis();
        // A worker must see even the writes still under way: they may be those of the evaluation's last worker.
        Sequencer.Round underWay = appender.round();
        long index = (underWay == null ? committed.state() : underWay.update().after()).index();
        while (broker.hasReady()) {
            String server = followers.workerNear(broker.nextHome(), broker::loadOf, now);
            Broker.Loan loan = server == null ? null : broker.lend(server, now);
            if (loan == null) {
                return;
            }
            outbox.add(
                    loan.server(), new ToServer.Delivery(new Permit(epoch, loan.serial()), loan.evaluationId(), index));
        }
    }

    private void depose(String why) {
        end();
        court.seat().abandon(why);
    }

    private void announce() {
        ToServer status = status();
        followers.addresses().forEach(address -> post.toServer(address, status));
    }

    private ToServer.Status status() {
        return new ToServer.Status(
                post.leaderAddress(),
                court.self(),
                epoch,
                phase == Phase.OPEN,
                committed.position().sequence(),
                followers.members(),
                journalProblem(),
                followers.health(ticker.millis(), ticker.wall()));
    }

    private @Nullable String journalProblem() {
        String problem = appender.problem();
        return problem != null ? problem : court.seat().journalProblem().orElse(null);
    }
}
