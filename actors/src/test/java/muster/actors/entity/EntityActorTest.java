package muster.actors.entity;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import muster.actors.time.FakeTicker;
import muster.actors.wire.EntityMessage;
import muster.actors.wire.RecordingPost;
import muster.actors.wire.RejectedWriteException;
import muster.actors.wire.Rejection;
import muster.actors.wire.Submit;
import muster.actors.wire.ToServer;
import muster.persistence.plugin.JournalBackend;
import muster.persistence.plugin.JournalSetup;
import muster.persistence.plugin.SizedWrite;
import muster.protocol.control.MemoryCluster;
import muster.protocol.control.UnavailableException;
import muster.protocol.entity.Outcome;
import muster.protocol.entity.Refusal;
import muster.protocol.fold.Fold;
import muster.protocol.journal.Batch;
import muster.protocol.journal.CommandId;
import muster.protocol.journal.Origin;
import muster.protocol.journal.Submission;
import muster.protocol.journal.Write;
import muster.protocol.variable.Variable;
import muster.protocol.variable.VariableCommand;
import muster.protocol.view.ClusterState;
import org.apache.pekko.actor.BootstrapSetup;
import org.apache.pekko.actor.setup.ActorSystemSetup;
import org.apache.pekko.actor.testkit.typed.javadsl.ActorTestKit;
import org.apache.pekko.actor.testkit.typed.javadsl.TestProbe;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;

/** The entity actor on the real journal and snapshot plugins, with the test playing the sequencer. */
class EntityActorTest implements JournalBackend {
    private record Pending(Write write, CompletableFuture<Void> stored) {}

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final FakeTicker ticker = new FakeTicker();
    private final ActorTestKit kit = ActorTestKit.create(ActorSystem.create(
            Behaviors.empty(),
            "entities",
            ActorSystemSetup.create(BootstrapSetup.create(ConfigFactory.load()), new JournalSetup(this))));
    private final TestProbe<Pending> writes = kit.createTestProbe();
    private final TestProbe<ToServer.Answer> answers = kit.createTestProbe();
    private final ActorRef<EntityMessage> entity = kit.system()
            .systemActorOf(
                    EntityActor.create(
                            put(0, "", null).submission().command().entity(),
                            new RecordingPost(message -> answers.ref().tell((ToServer.Answer) message)),
                            () -> this.view,
                            ticker),
                    "entity",
                    Props.empty());
    private volatile ClusterState view = ClusterState.EMPTY;

    @AfterEach
    void stop() {
        kit.shutdownTestKit();
    }

    private Submit put(long nonce, String value, Long expectedIndex) {
        Variable variable = new Variable("default", "path", TreePMap.singleton("value", value));
        CommandId id = new CommandId(MemoryCluster.START.plusSeconds(15).toEpochMilli(), nonce);
        return new Submit(new Submission(id, Origin.ANONYMOUS, new VariableCommand.Put(variable, expectedIndex)), "me");
    }

    private Pending nextWrite() {
        return writes.receiveMessage(PATIENCE);
    }

    private Outcome nextOutcome() {
        return answers.receiveMessage(PATIENCE).outcome();
    }

    private void fold(Write write) {
        view = Fold.apply(view, new Batch(view.index() + 1, ticker.wall(), List.of(write)).entries());
    }

    private void store(Pending pending) {
        fold(pending.write());
        pending.stored().complete(null);
    }

    @Test
    void commandsThatArriveDuringAWriteAreStoredTogetherAndOnlyOneCheckAndSetWins() {
        entity.tell(put(1, "first", null));
        Pending first = nextWrite();
        entity.tell(put(2, "winner", 1L));
        entity.tell(put(3, "loser", 1L));
        entity.tell(put(4, "regardless", null));
        store(first);

        Pending together = nextWrite();
        assertThat(together.write().follows()).isEqualTo(first.write().mark());
        assertThat(together.write().parts()).hasSize(2);
        store(together);

        assertThat(nextOutcome()).as("only the loser is told").isInstanceOf(Refusal.class);
        assertThat(view.ledger().outcomes().keySet())
                .extracting(CommandId::nonce)
                .containsExactly(1L, 2L, 4L);
    }

    @Test
    void aStaleEntityRecoversFromTheViewAndDecidesAgain() {
        entity.tell(put(1, "mine", 0L));
        Pending stale = nextWrite();
        Write.Part part = stale.write().parts().get(0);
        CommandId anothers = new CommandId(Long.MAX_VALUE, 9);
        fold(new Write(stale.write().entity(), 0, 99, List.of(new Write.Part(anothers, part.origin(), part.events()))));

        stale.stored().completeExceptionally(new RejectedWriteException(Rejection.STALE));

        Pending again = nextWrite();
        assertThat(again.write().follows()).isEqualTo(99);
        assertThat(again.write().parts())
                .as("a refusal passes the follows-check too")
                .isEmpty();
        store(again);
        assertThat(nextOutcome()).isInstanceOf(Refusal.class);
    }

    @Test
    void aWriteThatLandedUnconfirmedIsNotMadeAgain() {
        entity.tell(put(1, "once", 0L));
        Pending unconfirmed = nextWrite();
        fold(unconfirmed.write());

        unconfirmed.stored().completeExceptionally(new UnavailableException("no answer"));

        assertThat(nextOutcome()).isEqualTo(new Outcome.Applied(1, 1));
        entity.tell(put(1, "once", 0L));
        assertThat(nextOutcome()).isEqualTo(new Outcome.Applied(1, 1));
    }

    @Test
    void aChangeTooLargeForOneWriteIsRefusedWithTheLimit() {
        entity.tell(put(1, "x".repeat(SizedWrite.MOST_BYTES), null));
        store(nextWrite());

        assertThat(nextOutcome())
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.message()).endsWith("the limit is 1048576"));
    }

    @Test
    void anEntityThatIsRetiredFirstStoresWhatWaits() {
        entity.tell(put(1, "last", null));
        entity.tell(EntityActor.Signal.RETIRE);

        store(nextWrite());

        assertThat(view.ledger().outcomes().values()).containsExactly(new Outcome.Applied(1, 1));
        answers.expectTerminated(entity, PATIENCE);
    }

    @Override
    public CompletionStage<Void> append(SizedWrite write) {
        Pending pending = new Pending(write.write(), new CompletableFuture<>());
        writes.ref().tell(pending);
        return pending.stored();
    }

    @Override
    public CompletionStage<ClusterState> view() {
        return CompletableFuture.completedFuture(requireNonNullElse(view, ClusterState.EMPTY));
    }
}
