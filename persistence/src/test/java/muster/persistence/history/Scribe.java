package muster.persistence.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import muster.persistence.Stages;
import muster.persistence.log.Annex;
import muster.persistence.log.Log;
import muster.persistence.log.Snapshot;
import muster.persistence.log.StoredBatch;
import muster.protocol.control.MemoryCluster;
import muster.protocol.entity.Command;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.entity.Ids;
import muster.protocol.job.JobCommand;
import muster.protocol.journal.Batch;
import muster.protocol.journal.CommandId;
import muster.protocol.journal.Deliberation;
import muster.protocol.journal.Origin;
import muster.protocol.journal.Write;
import muster.protocol.spec.SampleJobs;
import muster.protocol.view.ClusterState;

/** Writes commands straight to a log, one batch each, as a lone leader would. */
public final class Scribe {
    private final Log log;
    private final Random random = new Random(7);
    private Snapshot snapshot = Snapshot.EMPTY;
    private Instant now = MemoryCluster.START;

    public Scribe(Log log) {
        this.log = log;
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    public Instant now() {
        return now;
    }

    public void advance(Duration time) {
        now = now.plus(time);
    }

    /** Registers a job, which takes two entries: the version and its evaluation. */
    public Snapshot register(String job) {
        return write(JobCommand.Register.of(SampleJobs.service(job, 1), Ids.next(random)));
    }

    public Snapshot write(Command<?> command) {
        StoredBatch batch = batchFor(command, 1);
        assertThat(Stages.await(log.append(batch))).isEqualTo(batch);
        snapshot = snapshot.followedBy(batch, Annex.NONE);
        return snapshot;
    }

    /** The batch that would come next, not stored. */
    public StoredBatch batchFor(Command<?> command, long epoch) {
        ClusterState state = snapshot.state();
        EntityId entity = command.entity();
        Deliberation deliberation = new Deliberation(entity, state.entity(entity), state, now);
        List<Event<?>> events = List.copyOf(deliberation.consider(command).events());
        deliberation.adopt(new Write.Part(CommandId.until(now.plusSeconds(15), random), Origin.ANONYMOUS, events));
        Write write = deliberation.toWrite(state.ledger().markOf(entity), random.nextLong());
        return StoredBatch.after(snapshot.position(), epoch, new Batch(state.index() + 1, now, List.of(write)), null);
    }
}
