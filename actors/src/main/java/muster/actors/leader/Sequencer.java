package muster.actors.leader;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import muster.actors.wire.Late;
import muster.actors.wire.Rejection;
import muster.actors.wire.ToLeader;
import muster.actors.wire.ToServer;
import muster.persistence.Stages;
import muster.persistence.log.Annex;
import muster.persistence.log.Snapshot;
import muster.persistence.log.StoredBatch;
import muster.protocol.entity.Event;
import muster.protocol.entity.Refusal;
import muster.protocol.evaluation.EvaluationEvent.EvaluationFinished;
import muster.protocol.fold.Fold;
import muster.protocol.fold.ViewUpdate;
import muster.protocol.journal.Batch;
import muster.protocol.journal.CommandId;
import muster.protocol.journal.Entry;
import muster.protocol.journal.LeaderElected;
import muster.protocol.journal.Leadership;
import muster.protocol.journal.Origin;
import muster.protocol.journal.Permit;
import muster.protocol.journal.SnapshotRestored;
import muster.protocol.journal.Write;
import muster.protocol.row.Row;
import muster.protocol.settings.Keyring;
import muster.protocol.settings.RootKeyChanged;
import muster.protocol.settings.Settings;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts the writes of all entities in one order. It checks each against the state that the ones before it leave, so what
 * is stored can always be folded. It does no I/O: its caller stores the batch, and only then sends the replies.
 */
public final class Sequencer {
    static final int BATCH_BYTES = 2 << 20;
    static final long QUEUE_BYTES = 64L << 20;
    /** Keeps the time that one batch takes to fold, on every server, well under any timeout. */
    private static final int BATCH_ENTRIES = 2048;
    /** What a write takes besides its events. */
    private static final int OVERHEAD_BYTES = 256;

    private static final int WORTH_A_COMMIT = 4;
    private static final Logger LOG = LoggerFactory.getLogger(Sequencer.class);

    public record Reply(String to, ToServer.Settled settled) {}

    /** One group commit. It has no batch if none of its writes made events. */
    public record Round(@Nullable StoredBatch batch, ViewUpdate update, List<Reply> replies) {
        /** The server whose entity wrote the entry, or empty text. */
        public String writerOf(long index) {
            int low = 0;
            for (int high = replies.size(); low < high; ) {
                int middle = (low + high) >>> 1;
                if (replies.get(middle).settled().index() < index) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            return low < replies.size() ? replies.get(low).to() : "";
        }
    }

    private final long epoch;
    private final Predicate<Permit> permitted;
    private final Annex annex;
    private final Deque<ToLeader.Append> queue = new ArrayDeque<>();
    private final Set<Long> queuedMarks = new HashSet<>();
    private long queuedBytes;

    public Sequencer(long epoch, Predicate<Permit> permitted, Annex annex) {
        this.annex = annex;
        this.epoch = epoch;
        this.permitted = permitted;
    }

    /** A write that finds the queue full is dropped, and its server sends it again. */
    public void offer(ToLeader.Append append) {
        if (queuedBytes < QUEUE_BYTES && queuedMarks.add(append.write().write().mark())) {
            queue.add(append);
            queuedBytes += weightOf(append);
        }
    }

    public int queued() {
        return queue.size();
    }

    /** Whether all that is queued is the end of a few evaluations, whose plans have taken effect already. */
    public boolean canWait() {
        return !queue.isEmpty()
                && queue.size() < WORTH_A_COMMIT
                && queue.stream()
                        .flatMap(append -> append.write().write().parts().stream())
                        .flatMap(part -> part.events().stream())
                        .allMatch(EvaluationFinished.class::isInstance)
                && queue.stream()
                        .noneMatch(append -> append.write().write().parts().isEmpty());
    }

    private static int weightOf(ToLeader.Append append) {
        return append.write().bytes() + OVERHEAD_BYTES;
    }

    /** The round that stores this leader's first entry, and the journal's first key if it is given one. */
    public Round elect(Snapshot base, String server, @Nullable String firstKey, Instant now) {
        Write.Part part =
                new Write.Part(new CommandId(0, epoch), Origin.of("leader"), List.of(new LeaderElected(epoch, server)));
        Building round = new Building(base, now);
        round.fold(new Write(Leadership.ENTITY, base.state().ledger().markOf(Leadership.ENTITY), epoch, List.of(part)));
        if (firstKey != null) {
            Event<?> founded =
                    new RootKeyChanged(new Keyring.Key(firstKey, Keyring.State.ACTIVE, round.time, round.time, false));
            round.fold(new Write(
                    Settings.ENTITY,
                    base.state().ledger().markOf(Settings.ENTITY),
                    epoch,
                    List.of(new Write.Part(part.command(), part.origin(), List.of(founded)))));
        }
        return round.seal();
    }

    /** Takes as many queued writes as fit in a batch. */
    public Round next(Snapshot base, Instant now) {
        Building round = new Building(base, now);
        int bytes = 0;
        while (!queue.isEmpty()
                && bytes + weightOf(queue.getFirst()) <= BATCH_BYTES
                && round.entries.size() < BATCH_ENTRIES
                && round.hasRoomFor(queue.getFirst().write().write())) {
            ToLeader.Append append = queue.removeFirst();
            Write write = append.write().write();
            queuedMarks.remove(write.mark());
            queuedBytes -= weightOf(append);
            bytes += weightOf(append);
            Rejection rejection = round.admit(write);
            round.replies.add(
                    new Reply(append.from(), new ToServer.Settled(write.mark(), round.state.index(), rejection)));
        }
        return round.seal();
    }

    private final class Building {
        final Snapshot base;
        final Instant time;
        final List<Write> writes = new ArrayList<>();
        final List<Entry> entries = new ArrayList<>();
        final Set<Row> rows = new LinkedHashSet<>();
        final List<Reply> replies = new ArrayList<>();
        ClusterState state;

        Building(Snapshot base, Instant now) {
            this.base = base;
            state = base.state();
            // The log keeps milliseconds, and its time never goes back, whatever this server's clock does.
            Instant rounded = now.truncatedTo(ChronoUnit.MILLIS);
            time = rounded.isAfter(state.time()) ? rounded : state.time();
        }

        /** A restore has a batch to itself. */
        boolean hasRoomFor(Write write) {
            return writes.isEmpty()
                    || (SnapshotRestored.in(write) == null && SnapshotRestored.in(writes.get(0)) == null);
        }

        @Nullable
        Rejection admit(Write write) {
            long mark = state.ledger().markOf(write.entity());
            if (mark == write.mark()) {
                return null;
            }
            if (mark != write.follows()) {
                return Rejection.STALE;
            }
            for (Write.Part part : write.parts()) {
                Rejection rejection = check(part);
                if (rejection != null) {
                    return rejection;
                }
            }
            try {
                fold(write);
                return null;
            } catch (RuntimeException e) {
                LOG.debug("a write of {} does not fit the cluster's state", write.entity(), e);
                return new Rejection(culpritOf(write), new Refusal(Refusal.Code.CONFLICT, Stages.messageOf(e)));
            }
        }

        private @Nullable Rejection check(Write.Part part) {
            Permit permit = part.origin().permit();
            if (state.ledger().outcomes().containsKey(part.command())) {
                return Rejection.STALE;
            }
            if (part.command().expiredAt(time)) {
                return new Rejection(part.command(), Late.REFUSAL);
            }
            if (permit != null && (permit.epoch() != epoch || !permitted.test(permit))) {
                return new Rejection(
                        part.command(), new Refusal(Refusal.Code.REVOKED, "the leader has withdrawn its permit"));
            }
            return null;
        }

        /** Changes nothing if it throws. */
        void fold(Write write) {
            if (write.parts().isEmpty()) {
                return;
            }
            List<Entry> added = entriesOf(write);
            List<Row> touched = new ArrayList<>();
            state = Fold.apply(state, added, touched::add);
            SnapshotRestored restore = SnapshotRestored.in(write);
            writes.add(restore == null ? write : restore.holding(write, null));
            entries.addAll(added);
            rows.addAll(touched);
        }

        private List<Entry> entriesOf(Write write) {
            return new Batch(Batch.indexAfter(state.index(), List.of(write)), time, List.of(write)).entries();
        }

        private @Nullable CommandId culpritOf(Write write) {
            ClusterState trial = state;
            for (Entry entry : entriesOf(write)) {
                try {
                    trial = Fold.apply(trial, List.of(entry));
                } catch (RuntimeException e) {
                    return entry.command();
                }
            }
            return null;
        }

        Round seal() {
            StoredBatch batch = writes.isEmpty()
                    ? null
                    : StoredBatch.after(
                            base.position(),
                            epoch,
                            new Batch(entries.get(0).index(), time, writes),
                            annex.activeIn(state));
            return new Round(batch, new ViewUpdate(base.state(), state, entries, rows), replies);
        }
    }
}
