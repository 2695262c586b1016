package muster.actors.entity;

import java.time.Duration;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Supplier;
import muster.actors.time.Ticker;
import muster.actors.wire.EntityMessage;
import muster.actors.wire.Post;
import muster.actors.wire.Submit;
import muster.persistence.plugin.EntityState;
import muster.persistence.plugin.SequencedJournal;
import muster.persistence.plugin.SizedWrite;
import muster.persistence.plugin.ViewSnapshotStore;
import muster.protocol.entity.EntityId;
import muster.protocol.view.ClusterState;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.BackoffSupervisorStrategy;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.persistence.typed.JournalPersistFailed;
import org.apache.pekko.persistence.typed.PersistenceId;
import org.apache.pekko.persistence.typed.RecoveryCompleted;
import org.apache.pekko.persistence.typed.javadsl.CommandHandler;
import org.apache.pekko.persistence.typed.javadsl.Effect;
import org.apache.pekko.persistence.typed.javadsl.EventHandler;
import org.apache.pekko.persistence.typed.javadsl.EventSourcedBehavior;
import org.apache.pekko.persistence.typed.javadsl.SignalHandler;

/**
 * The persistent actor of any entity: a job, a node, a watch. What differs between them is in their commands and events,
 * which decide and evolve by themselves.
 */
public final class EntityActor extends EventSourcedBehavior<EntityMessage, SizedWrite, EntityState> {

    enum Signal implements EntityMessage {
        /** Queued behind the commands that have arrived, so that they are all decided together. */
        DECIDE,
        /** Sharding wants the entity to stop, because it is idle or its shard moves. */
        RETIRE
    }

    private final ActorRef<EntityMessage> self;
    private final Desk desk;
    private final Supplier<ClusterState> view;
    private final Ticker ticker;
    private boolean decisionQueued;
    private boolean retiring;

    private EntityActor(
            EntityId id, ActorRef<EntityMessage> self, Post post, Supplier<ClusterState> view, Ticker ticker) {
        super(PersistenceId.ofUniqueId(id.toString()), recoveryAfterFailure());
        this.self = self;
        this.view = view;
        this.ticker = ticker;
        desk = new Desk(id, post, new SplittableRandom(UUID.randomUUID().getLeastSignificantBits()));
    }

    public static Behavior<EntityMessage> create(EntityId id, Post post, Supplier<ClusterState> view, Ticker ticker) {
        return Behaviors.setup(context -> new EntityActor(id, context.getSelf(), post, view, ticker));
    }

    /** A rejected write is routine after a failover, so it is neither logged nor waited out for long. */
    private static BackoffSupervisorStrategy recoveryAfterFailure() {
        return SupervisorStrategy.restartWithBackoff(Duration.ofMillis(5), Duration.ofMillis(200), 0.2)
                .withLoggingEnabled(false);
    }

    @Override
    public String journalPluginId() {
        return SequencedJournal.ID;
    }

    @Override
    public String snapshotPluginId() {
        return ViewSnapshotStore.ID;
    }

    @Override
    public EntityState emptyState() {
        return EntityState.ABSENT;
    }

    @Override
    public EventHandler<EntityState, SizedWrite> eventHandler() {
        return (state, persisted) -> state.after(persisted.write());
    }

    @Override
    public CommandHandler<EntityMessage, SizedWrite, EntityState> commandHandler() {
        return (state, message) -> {
            if (message instanceof Submit submit) {
                desk.receive(submit);
                queueDecision();
                return Effect().none();
            }
            if (message == Signal.RETIRE) {
                retiring = true;
            } else {
                decisionQueued = false;
            }
            return decide(state);
        };
    }

    @Override
    public SignalHandler<EntityState> signalHandler() {
        return newSignalHandlerBuilder()
                .onSignal(JournalPersistFailed.class, (state, signal) -> desk.failed(signal.failure()))
                .onSignal(RecoveryCompleted.instance(), state -> {
                    decisionQueued = false;
                    carryOn();
                })
                .build();
    }

    private Effect<SizedWrite, EntityState> decide(EntityState state) {
        SizedWrite write = desk.decide(state, view.get(), ticker.wall());
        if (write == null) {
            return retiring ? Effect().stop() : Effect().none();
        }
        return Effect().persist(write).thenRun(() -> {
            desk.stored(write, view.get());
            carryOn();
        });
    }

    private void carryOn() {
        if (desk.hasWaiting() || retiring) {
            queueDecision();
        }
    }

    private void queueDecision() {
        if (!decisionQueued) {
            decisionQueued = true;
            self.tell(Signal.DECIDE);
        }
    }
}
