package muster.persistence.history;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import muster.persistence.Stages;
import muster.persistence.checkpoint.Manifest;
import muster.persistence.log.Position;
import muster.persistence.log.Snapshot;

/** Takes checkpoints and drops what retention no longer covers. The leader calls it; it blocks. */
public final class Archivist {
    /** Safe only because a leader that has been away for ten minutes looks at the floor. See {@link CassandraLog}. */
    public static final Duration SHORTEST_RETENTION = Duration.ofHours(1);

    static final int FEWEST_ENTRIES_BETWEEN = 10_000;
    private static final int CHECKPOINTS_PER_RETENTION = 24;

    /** Far longer than storing a state and journaling its restore can take. */
    private static final Duration RESTORE_FOLLOWS_WITHIN = Duration.ofDays(1);

    private final Storage storage;
    private final Duration retention;

    public Archivist(Storage storage, Duration retention) {
        this.storage = storage;
        this.retention = retention;
    }

    public void tend(Snapshot snapshot, Instant now) {
        List<Manifest> manifests = new ArrayList<>(storage.checkpoints().list());
        Position last = manifests.isEmpty()
                ? Position.START
                : manifests.get(manifests.size() - 1).position();
        if (isDue(snapshot, last)) {
            manifests.add(storage.checkpoints().save(snapshot));
        }
        Instant horizon = now.minus(retention);
        List<Manifest> expired = manifests.stream()
                .filter(manifest -> manifest.position().time().isBefore(horizon))
                .toList();
        if (!expired.isEmpty()) {
            raiseFloor(expired.get(expired.size() - 1), expired.subList(0, expired.size() - 1));
        }
    }

    /**
     * The gap grows with the state, so that checkpoints take about as much room as the log. A quiet cluster takes some by
     * the clock, since retention can only advance to a checkpoint.
     */
    private boolean isDue(Snapshot snapshot, Position last) {
        long entries = snapshot.position().index() - last.index();
        long rows = snapshot.state().stamps().values().stream()
                .mapToLong(table -> table.rows().size())
                .sum();
        Instant dueByClock = last.time().plus(retention.dividedBy(CHECKPOINTS_PER_RETENTION));
        // After a rotation, a start must soon need no earlier key.
        boolean rotated = snapshot.state()
                .settings()
                .keyring()
                .listed()
                .anyMatch(key ->
                        key.isInactive() && snapshot.state().stamp(key.row()).modifyIndex() > last.index());
        return rotated
                || entries >= Math.max(FEWEST_ENTRIES_BETWEEN, rows / 2)
                || (entries > 0 && snapshot.position().time().isAfter(dueByClock));
    }

    private void raiseFloor(Manifest floor, List<Manifest> older) {
        long sequence = floor.position().sequence();
        if (older.isEmpty() && Stages.await(storage.log().floor()) >= sequence) {
            return;
        }
        // It is about to be the only record of what came before, so prove that it opens.
        storage.checkpoints().load(floor);
        Stages.await(storage.log().dropThrough(sequence));
        older.forEach(storage.checkpoints()::remove);
        storage.checkpoints().removeRemainsBefore(sequence);
        storage.checkpoints().staged().stream()
                .filter(staged -> staged.position()
                        .time()
                        .plus(RESTORE_FOLLOWS_WITHIN)
                        .isBefore(floor.position().time()))
                .forEach(storage.checkpoints()::remove);
    }
}
