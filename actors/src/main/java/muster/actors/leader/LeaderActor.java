package muster.actors.leader;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import muster.actors.wire.LeaderMessage;
import muster.actors.wire.ToLeader;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The cluster singleton. It waits until its server holds the cluster record, and then gives a {@link Reign} a thread. */
public final class LeaderActor extends AbstractBehavior<LeaderMessage> {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderActor.class);
    /** A resigning leader waits this long for its last insert. The next one finds out whether it landed. */
    private static final Duration LAST_INSERT = Duration.ofSeconds(1);

    /** What the actor tells its server. */
    public interface Host {
        /** The actor has started: it wants messages at this address, and the task run after each renewal. */
        void seated(ActorRef<LeaderMessage> leader, Runnable onRenewal);

        /** It has stopped serving, so the record can be given up. */
        void resigned();
    }

    public enum Signal implements LeaderMessage {
        TICK,
        RESIGN,
        STOP
    }

    private record Run(Runnable task) implements LeaderMessage {}

    private final Court court;
    private final Host host;
    private final TimerScheduler<LeaderMessage> timers;
    private @Nullable Reign reign;
    private boolean resigning;

    private LeaderActor(
            ActorContext<LeaderMessage> context, TimerScheduler<LeaderMessage> timers, Court court, Host host) {
        super(context);
        this.timers = timers;
        this.court = court;
        this.host = host;
        ActorRef<LeaderMessage> self = context.getSelf();
        host.seated(self, () -> self.tell(Signal.TICK));
        timers.startTimerWithFixedDelay(Signal.TICK, Duration.ZERO, Reign.TICK);
        court.seat().hurry();
    }

    public static Behavior<LeaderMessage> create(Court court, Host host) {
        return Behaviors.setup(
                context -> Behaviors.withTimers(timers -> new LeaderActor(context, timers, court, host)));
    }

    @Override
    public Receive<LeaderMessage> createReceive() {
        return newReceiveBuilder()
                .onAnyMessage(this::onMessage)
                .onSignal(PostStop.class, stopped -> {
                    if (reign != null) {
                        reign.end();
                    }
                    return this;
                })
                .build();
    }

    private Behavior<LeaderMessage> onMessage(LeaderMessage message) {
        if (message == Signal.RESIGN) {
            resigning = true;
            timers.startSingleTimer(Signal.STOP, LAST_INSERT);
        }
        try {
            handle(message);
        } catch (RuntimeException e) {
            LOG.error("the leader failed", e);
            requireNonNull(reign).end();
            court.seat().abandon("the leader failed: " + e);
        }
        if (resigning && (reign == null || reign.isOver())) {
            host.resigned();
            return Behaviors.stopped();
        }
        return this;
    }

    private void handle(LeaderMessage message) {
        if (reign == null) {
            beginIfSeated();
        }
        if (reign == null) {
            return;
        }
        if (message instanceof ToLeader request) {
            reign.receive(request);
        } else if (message instanceof Run run) {
            run.task().run();
        } else if (message instanceof Signal signal) {
            switch (signal) {
                case TICK -> reign.tick();
                case RESIGN -> reign.resign();
                case STOP -> reign.end();
            }
        }
    }

    private void beginIfSeated() {
        long term = court.seat().term();
        if (term > 0 && court.view().isOpen() && !resigning) {
            ActorRef<LeaderMessage> self = getContext().getSelf();
            Executor next = task -> self.tell(new Run(task));
            // The actor system's own timers are too coarse for this.
            Executor afterLinger =
                    CompletableFuture.delayedExecutor(Reign.LINGER.toMillis(), TimeUnit.MILLISECONDS, next);
            reign = new Reign(court, term, court.view().log(), next, afterLinger);
            reign.begin();
        }
    }
}
