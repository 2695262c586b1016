package muster.actors.leader;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import muster.actors.time.FakeTicker;
import muster.persistence.history.MemoryJournal;
import muster.persistence.log.Annex;
import muster.persistence.log.Snapshot;
import muster.persistence.log.StoredBatch;
import muster.protocol.control.MemoryCluster;
import org.junit.jupiter.api.Test;

class AppenderTest implements Appender.Listener {
    private final List<Runnable> leaderThread = new ArrayList<>();
    private final List<String> happened = new ArrayList<>();
    private final Appender appender =
            new Appender(new MemoryJournal().storage().log(), leaderThread::add, new FakeTicker(), this);

    private void askDuringTheFirstInsertOf(long epoch) {
        appender.store(new Sequencer(epoch, permit -> true, Annex.NONE)
                .elect(Snapshot.EMPTY, "server", null, MemoryCluster.START));
        appender.afterRound(() -> happened.add("answered"));
        happened.add("in the log");
        leaderThread.remove(0).run();
    }

    @Test
    void aReadIsNotAnsweredWhileTheLogHoldsABatchThatTheLeaderHasNotCounted() {
        askDuringTheFirstInsertOf(1);
        askDuringTheFirstInsertOf(2);

        assertThat(happened).containsExactly("in the log", "committed", "answered", "in the log", "lost");
    }

    @Override
    public void committed(Sequencer.Round round, StoredBatch batch) {
        happened.add("committed");
    }

    @Override
    public void lost(StoredBatch winner) {
        happened.add("lost");
    }
}
