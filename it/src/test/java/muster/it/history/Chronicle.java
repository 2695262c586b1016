package muster.it.history;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletionStage;
import muster.persistence.Stages;
import muster.persistence.cassandra.Connection;
import muster.persistence.cassandra.JournalSettings;
import muster.persistence.history.Archivist;
import muster.persistence.history.Storage;
import muster.persistence.log.Position;
import muster.persistence.log.Snapshot;
import muster.persistence.log.StoredBatch;
import muster.protocol.entity.Command;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.fold.Fold;
import muster.protocol.journal.Batch;
import muster.protocol.journal.CommandId;
import muster.protocol.journal.Deliberation;
import muster.protocol.journal.Origin;
import muster.protocol.journal.Write;
import muster.protocol.view.ClusterState;

/** Writes the journal that a leader would, with its checkpoints, but without waiting for each batch in turn. */
final class Chronicle implements AutoCloseable {
    private static final Duration AN_ENTRY = Duration.ofMillis(100);
    private static final int INSERTS_AT_ONCE = 64;
    private static final int ENTRIES_BETWEEN_TENDING = 1_000;

    private final Storage storage;
    private final Connection connection;
    private final int writesABatch;
    private final Random random = new Random(1);
    private final Deque<CompletionStage<?>> inserts = new ArrayDeque<>();
    private final List<Write> writes = new ArrayList<>();
    private final Instant start;
    private ClusterState state = ClusterState.EMPTY;
    private Position position = Position.START;
    private long tendedAt;

    Chronicle(JournalSettings settings, long entries, int writesABatch) {
        storage = Storage.openForServer(settings);
        connection = Connection.open(settings);
        this.writesABatch = writesABatch;
        start = Instant.now().minus(AN_ENTRY.multipliedBy(entries + 1_000)).truncatedTo(ChronoUnit.MILLIS);
    }

    ClusterState state() {
        return state;
    }

    Position position() {
        return position;
    }

    Instant now() {
        return start.plus(AN_ENTRY.multipliedBy(position.index()));
    }

    void write(Command<?> command, Origin origin) {
        EntityId entity = command.entity();
        Deliberation deliberation = new Deliberation(entity, state.entity(entity), state, now());
        List<Event<?>> events = List.copyOf(deliberation.consider(command).events());
        if (events.isEmpty()) {
            throw new IllegalStateException("nothing came of " + command);
        }
        deliberation.adopt(new Write.Part(CommandId.until(now().plusSeconds(15), random), origin, events));
        Write write = deliberation.toWrite(state.ledger().markOf(entity), random.nextLong());
        state = Fold.apply(state, new Batch(state.index() + 1, now(), List.of(write)).entries());
        writes.add(write);
        if (writes.size() == writesABatch) {
            append();
        }
    }

    private void append() {
        StoredBatch batch =
                StoredBatch.after(position, 0, new Batch(position.index() + 1, now(), List.copyOf(writes)), null);
        writes.clear();
        position = batch.position();
        inserts.add(connection.executePatiently(
                "INSERT INTO %s.log (part, sequence, last_index, time, hash, epoch, previous_hash, body)"
                        + " VALUES (?, ?, ?, ?, ?, 0, ?, ?)",
                position.sequence() / 256,
                position.sequence(),
                position.index(),
                position.time(),
                position.hash().asBuffer(),
                batch.previousHash().asBuffer(),
                batch.body().asBuffer()));
        if (inserts.size() > INSERTS_AT_ONCE) {
            Stages.await(inserts.remove());
        }
        if (position.index() - tendedAt >= ENTRIES_BETWEEN_TENDING) {
            new Archivist(storage, Duration.ofDays(90)).tend(new Snapshot(position, state), now());
            tendedAt = position.index();
        }
    }

    @Override
    public void close() {
        if (!writes.isEmpty()) {
            append();
        }
        inserts.forEach(Stages::await);
        connection.close();
        storage.close();
    }
}
