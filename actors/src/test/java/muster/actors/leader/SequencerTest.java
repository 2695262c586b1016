package muster.actors.leader;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import muster.actors.wire.Late;
import muster.actors.wire.Rejection;
import muster.actors.wire.ToLeader;
import muster.persistence.log.Annex;
import muster.persistence.log.Snapshot;
import muster.persistence.plugin.SizedWrite;
import muster.protocol.control.MemoryCluster;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.EntityKind;
import muster.protocol.entity.Event;
import muster.protocol.entity.Refusal;
import muster.protocol.evaluation.EvaluationEvent;
import muster.protocol.evaluation.EvaluationResult;
import muster.protocol.evaluation.EvaluationStatus;
import muster.protocol.journal.CommandId;
import muster.protocol.journal.Origin;
import muster.protocol.journal.Permit;
import muster.protocol.journal.Write;
import muster.protocol.node.Node;
import muster.protocol.node.NodeEvent;
import muster.protocol.variable.Variable;
import muster.protocol.variable.VariableEvent;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;

class SequencerTest {
    private static final long EPOCH = 3;
    private static final Permit GRANTED = new Permit(EPOCH, 1);
    private static final Instant NOW = MemoryCluster.START;

    private final Sequencer sequencer = new Sequencer(EPOCH, GRANTED::equals, Annex.NONE);
    private Snapshot snapshot = Snapshot.EMPTY;

    private static Write.Part part(long nonce, String path, Origin origin) {
        Event<?> event = new VariableEvent.VariableWritten(new Variable("default", path, TreePMap.empty()));
        return new Write.Part(new CommandId(NOW.toEpochMilli() + 1000, nonce), origin, List.of(event));
    }

    private static Write write(String path, long follows, long mark, Origin origin) {
        EntityId entity = new EntityId(EntityKind.VARIABLE, Variable.key("default", path));
        return new Write(entity, follows, mark, List.of(part(mark, path, origin)));
    }

    private static Write write(String path, long follows, long mark) {
        return write(path, follows, mark, Origin.ANONYMOUS);
    }

    private List<Rejection> commit(Instant now, Write... writes) {
        for (Write write : writes) {
            sequencer.offer(new ToLeader.Append("server", new SizedWrite(write, 100)));
        }
        Sequencer.Round round = sequencer.next(snapshot, now);
        if (round.batch() != null) {
            snapshot = snapshot.followedBy(round.batch(), Annex.NONE);
        }
        assertThat(round.update().after()).isEqualTo(snapshot.state());
        return round.replies().stream()
                .map(reply -> reply.settled().rejection())
                .toList();
    }

    @Test
    void writesThatWaitTogetherShareABatchAndGetAnIndexEach() {
        assertThat(commit(NOW, write("a", 0, 1), write("b", 0, 2), write("a", 1, 3)))
                .containsOnlyNulls();

        assertThat(snapshot.position().sequence()).isOne();
        assertThat(snapshot.position().index()).isEqualTo(3);
    }

    @Test
    void aStaleCopyOfAnEntityIsRefusedEvenIfItWritesNothing() {
        Write nothing = new Write(write("a", 0, 0).entity(), 0, 3, List.of());

        assertThat(commit(NOW, write("a", 0, 1), write("a", 0, 2), nothing))
                .containsExactly(null, Rejection.STALE, Rejection.STALE);
    }

    @Test
    void aWriteThatIsSentAgainIsAcknowledgedAndNotStoredAgain() {
        commit(NOW, write("a", 0, 1));

        assertThat(commit(NOW, write("a", 0, 1))).containsOnlyNulls();
        assertThat(snapshot.position().index()).isOne();
    }

    @Test
    void aCommandThatTookEffectIsNotStoredUnderAnotherMark() {
        Write first = write("a", 0, 1);
        commit(NOW, first);

        assertThat(commit(NOW, new Write(first.entity(), 1, 2, first.parts()))).containsExactly(Rejection.STALE);
    }

    @Test
    void aRoundKnowsWhichServerWroteEachEntry() {
        sequencer.offer(new ToLeader.Append("first", new SizedWrite(write("a", 0, 1), 100)));
        sequencer.offer(new ToLeader.Append("stale", new SizedWrite(write("a", 0, 2), 100)));
        sequencer.offer(new ToLeader.Append("second", new SizedWrite(write("b", 0, 3), 100)));

        Sequencer.Round round = sequencer.next(snapshot, NOW);

        assertThat(List.of(round.writerOf(1), round.writerOf(2), round.writerOf(3)))
                .containsExactly("first", "second", "");
    }

    @Test
    void onlyTheEndOfAnEvaluationWaitsForCompany() {
        Event<?> end =
                new EvaluationEvent.EvaluationFinished("e", EvaluationResult.of(EvaluationStatus.COMPLETE, "", 0));
        Write.Part part = new Write.Part(new CommandId(Long.MAX_VALUE, 9), Origin.ANONYMOUS, List.of(end));
        Write ending = new Write(new EntityId(EntityKind.JOB, "default/web"), 0, 9, List.of(part));

        sequencer.offer(new ToLeader.Append("server", new SizedWrite(ending, 100)));
        assertThat(sequencer.canWait()).isTrue();

        sequencer.offer(new ToLeader.Append("server", new SizedWrite(write("a", 0, 1), 100)));
        assertThat(sequencer.canWait()).isFalse();
    }

    @Test
    void aLateCommandIsDropped() {
        assertThat(commit(NOW.plusMillis(1000), write("a", 0, 1))).containsOnlyNulls();
        assertThat(commit(NOW.plusMillis(1001), write("b", 0, 2)))
                .map(Rejection::refusal)
                .containsExactly(Late.REFUSAL);
    }

    @Test
    void aPermitThatWasWithdrawnOrIsAnotherLeadersIsRefused() {
        List<Rejection> rejections = commit(
                NOW,
                write("a", 0, 1, Origin.ANONYMOUS.under(GRANTED)),
                write("b", 0, 2, Origin.ANONYMOUS.under(new Permit(EPOCH, 2))),
                write("c", 0, 3, Origin.ANONYMOUS.under(new Permit(EPOCH - 1, 1))));

        assertThat(rejections)
                .map(rejection -> rejection == null ? null : rejection.refusal().code())
                .containsExactly(null, Refusal.Code.REVOKED, Refusal.Code.REVOKED);
    }

    @Test
    void anEventThatCannotBeFoldedIsRefusedAndHarmsNoOther() {
        Write.Part poison = new Write.Part(
                new CommandId(Long.MAX_VALUE, 9), Origin.ANONYMOUS, List.of(new NodeEvent.NodeRemoved()));

        List<Rejection> rejections =
                commit(NOW, new Write(Node.entity("absent"), 0, 1, List.of(poison)), write("a", 0, 2));

        assertThat(rejections.get(0).culprit()).isEqualTo(poison.command());
        assertThat(rejections.get(1)).isNull();
        assertThat(snapshot.position().index()).isOne();
    }

    @Test
    void theJournalsTimeDoesNotGoBackWithTheClock() {
        commit(NOW, write("a", 0, 1));
        commit(NOW.minusSeconds(60), write("a", 1, 2));

        assertThat(snapshot.position().time()).isEqualTo(NOW);
    }

    @Test
    void largeWritesAreSpreadOverBatches() {
        for (int mark = 1; mark <= 3; mark++) {
            sequencer.offer(new ToLeader.Append("server", new SizedWrite(write("v" + mark, 0, mark), 900_000)));
        }

        assertThat(sequencer.next(snapshot, NOW).replies()).hasSize(2);
        assertThat(sequencer.queued()).isOne();
    }
}
