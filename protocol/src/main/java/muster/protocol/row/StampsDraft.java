package muster.protocol.row;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * One table's stamps while entries are folded. A row is stamped many times over, and often removed soon after, so only
 * what is left of the changes is copied into the tree.
 */
public final class StampsDraft {
    private final PSortedMap<String, Stamp> earlier;
    /** Null stands for the removal of an earlier row. */
    private final Map<String, @Nullable Stamp> changed = new HashMap<>();

    private long index;
    private long removedAt;
    private PSortedMap<String, Long> tombstones;

    public StampsDraft(TableStamps stamps) {
        earlier = stamps.rows();
        index = stamps.index();
        removedAt = stamps.removedAt();
        tombstones = stamps.tombstones();
    }

    public @Nullable Stamp get(String key) {
        Stamp stamp = changed.get(key);
        return stamp != null || changed.containsKey(key) ? stamp : earlier.get(key);
    }

    /** Stamps a row. {@code fresh} is the stamp of a row that is created by this change. */
    public void touch(String key, Stamp fresh) {
        Stamp old = get(key);
        if (old == null) {
            changed.put(key, fresh);
            tombstones = tombstones.minus(key);
        } else {
            changed.put(key, new Stamp(old.createIndex(), fresh.modifyIndex(), old.createTime(), fresh.modifyTime()));
        }
        index = fresh.modifyIndex();
    }

    /** Removes a row. When its table has no room for another tombstone, they all go. */
    public void remove(Row row, long at) {
        if (earlier.containsKey(row.key())) {
            changed.put(row.key(), null);
        } else {
            changed.remove(row.key());
        }
        index = at;
        if (tombstones.size() < row.table().mostTombstones()) {
            tombstones = tombstones.plus(row.key(), at);
        } else {
            removedAt = at;
            tombstones = TreePMap.empty();
        }
    }

    public TableStamps build() {
        PSortedMap<String, Stamp> rows = earlier;
        for (Map.Entry<String, @Nullable Stamp> change : changed.entrySet()) {
            Stamp stamp = change.getValue();
            rows = stamp == null ? rows.minus(change.getKey()) : rows.plus(change.getKey(), stamp);
        }
        return new TableStamps(rows, index, removedAt, tombstones);
    }
}
